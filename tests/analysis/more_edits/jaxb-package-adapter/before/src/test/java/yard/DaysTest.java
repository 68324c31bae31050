package yard;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.time.LocalDate;
import org.junit.jupiter.api.Test;

class DaysTest {
    @Test
    void holds() {
        assertEquals("01/01/2030", Days.format().format(LocalDate.of(2030, 1, 1)));
    }
}
