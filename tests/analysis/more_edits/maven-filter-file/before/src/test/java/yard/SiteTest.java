package yard;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class SiteTest {
    @Test
    void holds() throws Exception {
        assertEquals(22, Site.closingHour());
    }
}
