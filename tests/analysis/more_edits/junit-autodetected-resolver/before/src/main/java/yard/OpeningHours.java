package yard;

import java.time.LocalTime;

public class OpeningHours {
    public static boolean isOpen(LocalTime time) {
        return time.getHour() >= 8;
    }
}
