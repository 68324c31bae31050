package yard;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class TurnstileTest {
    @Test
    void holds() throws Exception {
        assertEquals(1, new Turnstile().pass());
    }
}
