package yard.support;

import java.time.LocalTime;

class Times {
    static LocalTime morning() {
        return LocalTime.of(9, 0);
    }
}
