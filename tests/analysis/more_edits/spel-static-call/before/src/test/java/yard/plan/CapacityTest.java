package yard.plan;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class CapacityTest {
    @Test
    void holds() {
        assertEquals(3, Capacity.usable(3));
    }
}
