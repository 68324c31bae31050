package yard;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class ClocksTest {
    @Test
    void holds() {
        assertEquals(15, Clocks.hour("3pm"));
    }
}
