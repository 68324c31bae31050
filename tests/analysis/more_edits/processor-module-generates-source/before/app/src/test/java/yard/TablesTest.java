package yard;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class TablesTest {
    @Test
    void holds() {
        assertEquals("fork_lift", ForkLiftTable.NAME);
    }
}
