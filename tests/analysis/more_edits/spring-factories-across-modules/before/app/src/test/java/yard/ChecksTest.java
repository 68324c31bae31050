package yard;

import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Test;

class ChecksTest {
    @Test
    void holds() throws Exception {
        assertTrue(Checks.admit("AB-12-CD"));
    }
}
