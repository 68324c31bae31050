package yard.kit;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class DigitsTest {
    @Test
    void holds() throws Exception {
        assertEquals("123456", Digits.pad(123456));
    }
}
