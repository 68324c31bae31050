package yard;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class HooksTest {
    @Test
    void holds() throws Exception {
        assertEquals("print 0042", Hooks.run("arrival"));
    }
}
