package yard.gen;

import java.util.Locale;

class Naming {
    static String table(String type) {
        return type.replaceAll("(?<=.)([A-Z])", "_$1").toLowerCase(Locale.ROOT);
    }
}
