package yard;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class LanesTest {
    @Test
    void holds() {
        assertEquals("cars", Lanes.pick(2));
    }
}
