package yard;

import java.util.Locale;
import java.util.Set;

class Zones {
    static boolean exists(String name) {
        return Set.of("north", "south").contains(name.toLowerCase(Locale.ROOT));
    }
}
