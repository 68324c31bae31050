package yard;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class RampTest {
    @Test
    void holds() {
        assertEquals(6, new Ramp().slope());
    }
}
