package yard;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class BrandingTest {
    @Test
    void holds() throws Exception {
        assertEquals("Harbour Yard", Branding.title());
    }
}
