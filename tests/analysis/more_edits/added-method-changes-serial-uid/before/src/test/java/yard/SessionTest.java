package yard;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class SessionTest {
    @Test
    void holds() {
        assertEquals("bay 7", new Session().toString());
    }
}
