package yard;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class SettingsTest {
    @Test
    void holds() {
        assertEquals(2880, Settings.limit("visitor").minutes());
    }
}
