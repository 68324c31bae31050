package yard.messages;

import java.util.Locale;

class Ports {
    static String code(String name) {
        return name == null ? "HOME" : name.toUpperCase(Locale.ROOT);
    }
}
