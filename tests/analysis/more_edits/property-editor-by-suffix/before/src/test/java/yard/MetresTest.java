package yard;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class MetresTest {
    @Test
    void holds() {
        assertEquals(180, Metres.toCentimetres("1.8"));
    }
}
