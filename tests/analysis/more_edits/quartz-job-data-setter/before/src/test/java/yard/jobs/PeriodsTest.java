package yard.jobs;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class PeriodsTest {
    @Test
    void holds() throws Exception {
        assertEquals(1, Periods.days("day"));
    }
}
