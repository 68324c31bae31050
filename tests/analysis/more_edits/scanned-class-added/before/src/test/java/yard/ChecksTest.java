package yard;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Test;

class ChecksTest {
    @Test
    void holds() throws Exception {
        assertFalse(Checks.allPass(0));
        assertTrue(Checks.allPass(5));
    }
}
