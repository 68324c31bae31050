package yard;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;

public class Escort {
    public static List<String> warnings(Object load) {
        return Arrays.stream(load.getClass().getAnnotations()).map(mark -> mark.annotationType().getSimpleName().toLowerCase(Locale.ROOT)).toList();
    }
}
