package yard;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class LegacyTest {
    @Test
    void holds() throws Exception {
        assertEquals("UK-1", Legacy.upgrade("UK-1"));
    }
}
