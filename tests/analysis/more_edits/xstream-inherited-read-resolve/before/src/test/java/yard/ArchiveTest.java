package yard;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class ArchiveTest {
    @Test
    void holds() throws Exception {
        Order order = Archive.read("<order><pallet><code>7</code></pallet></order>");
        assertEquals("EU-7", order.pallet.code);
    }
}
