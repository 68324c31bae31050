package yard.docks;

import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Test;

class DockNamesTest {
    @Test
    void holds() {
        assertTrue(DockNames.at(4).startsWith("D"));
    }
}
