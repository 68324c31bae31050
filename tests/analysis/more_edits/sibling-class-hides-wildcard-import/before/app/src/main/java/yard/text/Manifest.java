package yard.text;

import java.util.*;

public class Manifest {
    public static String line(String... items) {
        var joiner = new StringJoiner(",");
        for (String item : items) {
            joiner.add(Words.clean(item));
        }
        return joiner.toString();
    }
}
