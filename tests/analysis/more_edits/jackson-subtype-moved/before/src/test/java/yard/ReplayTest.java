package yard;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class ReplayTest {
    @Test
    void holds() throws Exception {
        assertEquals(4, Replay.stock(getClass().getResourceAsStream("/monday.json")));
    }
}
