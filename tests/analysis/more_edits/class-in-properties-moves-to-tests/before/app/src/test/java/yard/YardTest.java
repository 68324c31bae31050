package yard;

import static org.junit.jupiter.api.Assertions.*;

import org.junit.jupiter.api.Test;

public class YardTest {
    @Test
    public void holds() throws Exception {
        var p = new java.util.Properties();
        p.load(getClass().getResourceAsStream("/yard.properties"));
        assertNotNull(Class.forName(p.getProperty("store")));
    }
}
