package yard;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class WaybillTest {
    @Test
    void holds() throws Exception {
        assertEquals("desk", new Waybill(1).origin());
    }
}
