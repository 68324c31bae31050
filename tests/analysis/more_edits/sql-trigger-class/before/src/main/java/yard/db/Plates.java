package yard.db;

import java.util.Locale;

class Plates {
    static String canonical(String plate) {
        return plate.replaceAll("[ -]", "").toUpperCase(Locale.ROOT);
    }
}
