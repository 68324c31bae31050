package yard;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class CodesTest {
    @Test
    void holds() {
        assertEquals("3-3", Codes.withCheckDigit(3));
    }
}
