package yard;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import org.junit.jupiter.api.Test;
import yard.goods.Diesel;

class EscortTest {
    @Test
    void holds() throws Exception {
        assertEquals(List.of("hazard"), Escort.warnings(new Diesel()));
    }
}
