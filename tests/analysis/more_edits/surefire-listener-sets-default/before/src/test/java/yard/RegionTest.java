package yard;

import static org.junit.Assert.assertEquals;

import org.junit.Test;

public class RegionTest {
    @Test
    public void speaksGerman() {
        assertEquals("de", Region.home().getLanguage());
    }
}
