package yard.db;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class PlatesTest {
    @Test
    void holds() {
        assertEquals("XY9", Plates.canonical("xy 9"));
    }
}
