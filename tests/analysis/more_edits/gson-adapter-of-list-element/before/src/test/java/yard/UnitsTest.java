package yard;

import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Test;

class UnitsTest {
    @Test
    void holds() {
        assertTrue(Units.show(7).startsWith("7"));
    }
}
