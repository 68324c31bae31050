package yard;

import java.util.List;

public class Fleet {
    public static List<Truck> standard() {
        return List.of(new Truck(new Tank(40)), new Truck(new Tank(100)));
    }
}
