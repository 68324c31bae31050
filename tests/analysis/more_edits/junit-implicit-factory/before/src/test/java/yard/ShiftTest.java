package yard;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ShiftTest {
    @ParameterizedTest
    @CsvSource({"9AM, false", "8PM, true"})
    void knowsLateShifts(Shift shift, boolean late) {
        assertEquals(late, shift.isLate());
    }
}
