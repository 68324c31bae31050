package yard;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.Map;
import org.junit.jupiter.api.Test;
import yard.jobs.Purge;

class NightShiftTest {
    @Test
    void holds() throws Exception {
        assertEquals("kept 7 days", NightShift.runNow(Purge.class, Map.of("keep", "week")));
    }
}
