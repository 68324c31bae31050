package yard;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.time.Duration;
import org.junit.jupiter.api.Test;

class SettingsTest {
    @Test
    void holds() {
        assertEquals(Duration.ofHours(16), new Settings().put("hold", new Shifts(2)).get("hold", Duration.class));
    }
}
