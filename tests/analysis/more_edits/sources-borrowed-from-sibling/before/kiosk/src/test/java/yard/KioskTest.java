package yard;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class KioskTest {
    @Test
    void holds() {
        assertEquals("No. 20-6", new Kiosk().print(20));
    }
}
