package yard.docks;

import java.util.ArrayList;
import java.util.List;

public class DockFactory {
    public static List<String> numbered(int count) {
        List<String> names = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            names.add(DockNames.at(i));
        }
        return names;
    }
}
