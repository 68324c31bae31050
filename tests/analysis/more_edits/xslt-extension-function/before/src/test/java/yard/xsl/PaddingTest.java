package yard.xsl;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class PaddingTest {
    @Test
    void holds() {
        assertEquals("1234", Padding.zeros("1234"));
    }
}
