package yard;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import org.junit.jupiter.api.Test;

class DepotTest {
    @Test
    void holds() {
        assertEquals(List.of("D1", "D2"), Depot.lookUp("docks"));
    }
}
