package yard;

import static org.junit.jupiter.api.Assertions.assertEquals;

import com.google.gson.Gson;
import org.junit.jupiter.api.Test;

class ManifestJsonTest {
    @Test
    void holds() {
        assertEquals("{\"loads\":[\"40kg\"]}", new Gson().toJson(new Manifest().load(40)));
    }
}
