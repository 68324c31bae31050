package yard;

import java.util.ArrayList;
import java.util.List;

public class Kinds {
    private static final List<String> KNOWN = new ArrayList<>();

    static String register(String kind) {
        KNOWN.add(kind);
        return kind;
    }

    public static boolean knows(String kind) {
        return KNOWN.contains(kind);
    }
}
