package yard.messages;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class PortsTest {
    @Test
    void holds() throws Exception {
        assertEquals("OSLO", Ports.code("Oslo"));
    }
}
