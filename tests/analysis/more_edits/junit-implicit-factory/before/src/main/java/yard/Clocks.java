package yard;

import java.util.Locale;

class Clocks {
    static int hour(String text) {
        int hour = Integer.parseInt(text.substring(0, text.length() - 2)) % 12;
        return text.toLowerCase(Locale.ROOT).endsWith("pm") ? hour + 12 : hour;
    }
}
