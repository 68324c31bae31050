package yard.units;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class TonsTest {
    @Test
    void holds() throws Exception {
        assertEquals(0, Tons.toKilos(0));
    }
}
