package yard.tax;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class VatTest {
    @Test
    void holds() {
        assertEquals(0, Vat.gross(0));
    }
}
