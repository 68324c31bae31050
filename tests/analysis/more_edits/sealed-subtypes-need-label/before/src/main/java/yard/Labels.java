package yard;

import java.util.Arrays;
import java.util.List;
import java.util.Map;

public class Labels {
    private static final Map<String, String> TEXT = Map.of("Bulk", "loose goods", "Boxed", "boxed goods");

    public static List<String> missing(Class<?> family) {
        return Arrays.stream(family.getPermittedSubclasses()).map(Class::getSimpleName).filter(name -> !TEXT.containsKey(name)).toList();
    }
}
