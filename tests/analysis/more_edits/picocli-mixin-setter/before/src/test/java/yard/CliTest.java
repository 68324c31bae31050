package yard;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class CliTest {
    @Test
    void holds() {
        assertEquals(0, Cli.run("reserve", "--zone", "North"));
    }
}
