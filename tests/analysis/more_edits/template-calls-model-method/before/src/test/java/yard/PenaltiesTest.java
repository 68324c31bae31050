package yard;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class PenaltiesTest {
    @Test
    void holds() {
        assertEquals(10, Penalties.forDays(2));
    }
}
