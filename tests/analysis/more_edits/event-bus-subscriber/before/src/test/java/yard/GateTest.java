package yard;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class GateTest {
    @Test
    void holds() {
        List<String> board = new ArrayList<>();
        new Gate(board).admit(3);
        assertEquals(List.of("freight"), board);
    }
}
