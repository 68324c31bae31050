package yard;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class SpansTest {
    @Test
    void holds() {
        assertEquals(15, Spans.minutes("15m"));
    }
}
