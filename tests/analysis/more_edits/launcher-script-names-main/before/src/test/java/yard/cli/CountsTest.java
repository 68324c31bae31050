package yard.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class CountsTest {
    @Test
    void holds() throws Exception {
        assertEquals("2 crates", Counts.describe(2));
    }
}
