package yard.gen;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class NamingTest {
    @Test
    void holds() {
        assertEquals("crane", Naming.table("Crane"));
    }
}
