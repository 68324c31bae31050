package yard;

import com.google.gson.Gson;
import static org.junit.jupiter.api.Assertions.*;

import org.junit.jupiter.api.Test;

public class YardTest {
    @Test
    public void holds() throws Exception {
        assertEquals("{}", new Gson().toJson(new Plan()));
    }
}
