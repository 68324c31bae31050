package yard;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class RatiosTest {
    @Test
    void holds() {
        assertEquals(50, Ratios.percent(1, 2));
    }
}
