package yard;

import java.util.Map;
import java.util.TreeMap;

public class Stock {
    private static final Map<String, Integer> ITEMS = new TreeMap<>();

    public static void put(String item, int count) {
        ITEMS.put(item, count);
    }

    public static int count(String item) {
        return ITEMS.getOrDefault(item, 0);
    }
}
