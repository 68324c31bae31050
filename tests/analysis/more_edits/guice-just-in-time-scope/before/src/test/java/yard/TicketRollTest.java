package yard;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;
import yard.impl.TicketRoll;

class TicketRollTest {
    @Test
    void holds() throws Exception {
        assertEquals(1, new TicketRoll().next());
    }
}
