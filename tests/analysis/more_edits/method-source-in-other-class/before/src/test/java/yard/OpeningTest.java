package yard;

import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Test;

class OpeningTest {
    @Test
    void holds() {
        assertTrue(Opening.hoursPerDay() <= 24);
    }
}
