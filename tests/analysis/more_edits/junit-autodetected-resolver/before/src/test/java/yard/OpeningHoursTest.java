package yard;

import static org.junit.jupiter.api.Assertions.assertTrue;

import java.time.LocalTime;
import org.junit.jupiter.api.Test;

class OpeningHoursTest {
    @Test
    void holds(LocalTime now) {
        assertTrue(OpeningHours.isOpen(now));
    }
}
