package yard;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class TariffTest {
    @Test
    void holds() throws Exception {
        assertEquals(45, new Tariff().price("express"));
    }
}
