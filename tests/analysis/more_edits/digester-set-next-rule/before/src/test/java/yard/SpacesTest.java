package yard;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class SpacesTest {
    @Test
    void holds() throws Exception {
        assertEquals(0, Spaces.in(2));
    }
}
