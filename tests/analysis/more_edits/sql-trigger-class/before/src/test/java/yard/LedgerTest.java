package yard;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class LedgerTest {
    @Test
    void holds() throws Exception {
        assertEquals("AB12", Ledger.store("ab-12"));
    }
}
