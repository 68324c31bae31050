package yard.rules;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class PlatesTest {
    @Test
    void holds() throws Exception {
        assertEquals("AB1", Plates.bare("AB 1"));
    }
}
