package yard;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class DraftsTest {
    @Test
    void holds() throws Exception {
        assertEquals(3, Drafts.copyOf(new Waybill(3)).crates);
    }
}
