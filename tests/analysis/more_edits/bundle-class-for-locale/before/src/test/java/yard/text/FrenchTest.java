package yard.text;

import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Test;

class FrenchTest {
    @Test
    void holds() {
        assertTrue(French.exclaim("Stop").endsWith("!"));
    }
}
