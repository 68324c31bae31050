package yard.logs;

import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Test;

class SitesTest {
    @Test
    void holds() throws Exception {
        assertTrue(Sites.tag("quay").startsWith("QUA"));
    }
}
