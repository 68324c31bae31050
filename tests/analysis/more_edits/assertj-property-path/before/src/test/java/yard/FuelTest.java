package yard;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class FuelTest {
    @Test
    void holds() {
        assertEquals(0, Fuel.kilometres(0));
    }
}
