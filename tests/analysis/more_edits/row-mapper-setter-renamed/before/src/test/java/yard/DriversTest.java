package yard;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;
import yard.db.Drivers;

class DriversTest {
    @Test
    void holds() throws Exception {
        assertEquals("Driver Ana", new Drivers().onDuty().badge());
    }
}
