package yard;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class InboxTest {
    @Test
    void holds() throws Exception {
        assertEquals("due at HOME", Inbox.summary("<advice/>"));
    }
}
