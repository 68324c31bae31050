package yard;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;
import yard.text.Manifest;

class ManifestTest {
    @Test
    void holds() throws Exception {
        assertEquals("a,,b", Manifest.line("a", " ", "b"));
    }
}
