package yard;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class StatusesTest {
    @Test
    void holds() {
        assertEquals(500, Statuses.of(new IllegalStateException()));
    }
}
