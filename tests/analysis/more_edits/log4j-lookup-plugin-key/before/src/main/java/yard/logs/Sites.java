package yard.logs;

import java.util.Locale;

class Sites {
    static String tag(String name) {
        return name.substring(0, 3).toUpperCase(Locale.ROOT);
    }
}
