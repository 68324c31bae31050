package yard;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class MissingCrateTest extends SiteFixture {
    @Test
    void holds() throws Exception {
        assertEquals("Nothing at /crates/9", get("/crates/9"));
    }
}
