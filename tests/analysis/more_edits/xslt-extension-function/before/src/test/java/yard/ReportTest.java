package yard;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class ReportTest {
    @Test
    void holds() throws Exception {
        assertEquals("B007", Report.render("<bay>7</bay>"));
    }
}
