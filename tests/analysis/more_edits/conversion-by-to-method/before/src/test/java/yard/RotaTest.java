package yard;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class RotaTest {
    @Test
    void holds() throws Exception {
        assertEquals(0, Rota.hours(0));
    }
}
