package yard;

import static org.junit.jupiter.api.Assertions.*;

import static org.mockito.Mockito.*;
import org.junit.jupiter.api.Test;

public class YardTest {
    @Test
    public void holds() throws Exception {
        assertEquals(2, Till.of(mock(NightRate.class, CALLS_REAL_METHODS)));
    }
}
