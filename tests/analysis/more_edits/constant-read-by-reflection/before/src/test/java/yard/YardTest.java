package yard;

import static org.junit.jupiter.api.Assertions.*;

import org.junit.jupiter.api.Test;

public class YardTest {
    @Test
    public void holds() throws Exception {
        var seen = new java.util.HashSet<Object>();
        for (var f : Codes.class.getFields()) assertTrue(seen.add(f.get(null)));
    }
}
