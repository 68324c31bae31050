package yard;

import java.util.Locale;

public class Region {
    public static Locale home() {
        return Locale.forLanguageTag(tag());
    }

    private static String tag() {
        return "de-DE";
    }
}
