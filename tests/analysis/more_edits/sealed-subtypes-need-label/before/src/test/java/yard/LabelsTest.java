package yard;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import org.junit.jupiter.api.Test;

class LabelsTest {
    @Test
    void holds() throws Exception {
        assertEquals(List.of(), Labels.missing(Cargo.class));
    }
}
