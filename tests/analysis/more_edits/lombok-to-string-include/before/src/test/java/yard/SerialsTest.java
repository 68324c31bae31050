package yard;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class SerialsTest {
    @Test
    void holds() {
        assertEquals("12", Serials.tail("12"));
    }
}
