package yard;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static yard.json.Json.*;

import org.junit.jupiter.api.Test;

class ExportTest {
    @Test
    void holds() throws Exception {
        assertEquals("{\"eur\":90}", write(new Offer()));
    }
}
