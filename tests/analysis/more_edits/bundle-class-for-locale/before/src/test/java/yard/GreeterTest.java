package yard;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.Locale;
import org.junit.jupiter.api.Test;

class GreeterTest {
    @Test
    void holds() {
        assertEquals("Bienvenue !", new Greeter().welcome(Locale.CANADA_FRENCH));
    }
}
