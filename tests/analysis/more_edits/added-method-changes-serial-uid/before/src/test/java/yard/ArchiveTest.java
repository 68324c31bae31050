package yard;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class ArchiveTest {
    @Test
    void holds() throws Exception {
        assertEquals("bay 7", Archive.restore(getClass().getResourceAsStream("/saved-v1.b64")).toString());
    }
}
