package yard;

import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Test;

class ZonesTest {
    @Test
    void holds() {
        assertTrue(Zones.exists("south"));
    }
}
