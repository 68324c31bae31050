package yard;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class TallyTest {
    @Test
    void holds() throws Exception {
        assertEquals(0, new Tally().passed());
    }
}
