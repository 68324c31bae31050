package yard;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Test;

class CranesTest {
    @Test
    void holds() throws Exception {
        assertEquals(30, new Crane().reach());
        assertTrue(Kinds.knows("lifting"));
    }
}
