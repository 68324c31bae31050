package yard.log;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class MasksTest {
    @Test
    void holds() {
        assertEquals("bay 12", Masks.digits("bay 12"));
    }
}
