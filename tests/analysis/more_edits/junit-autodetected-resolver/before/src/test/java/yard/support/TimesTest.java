package yard.support;

import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Test;

class TimesTest {
    @Test
    void holds() throws Exception {
        assertTrue(Times.morning().getHour() < 12);
    }
}
