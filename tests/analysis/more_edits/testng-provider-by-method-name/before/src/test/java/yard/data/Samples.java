package yard.data;

import java.util.List;

public class Samples {
    public static List<Integer> lightLoads() {
        return List.of(1, Fleet.laden(4));
    }
}
