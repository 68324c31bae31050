package yard;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.net.URL;
import org.junit.jupiter.api.Test;
import yard.api.Api;

class BayApiTest {
    @Test
    void holds() throws Exception {
        try (var api = new Api(); var in = new URL(api.address() + "/bays/1?load=2t").openStream()) {
            assertEquals("fits", new String(in.readAllBytes()));
        }
    }
}
