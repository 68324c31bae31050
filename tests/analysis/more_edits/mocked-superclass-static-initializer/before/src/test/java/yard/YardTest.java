package yard;

import static org.junit.jupiter.api.Assertions.*;

import static org.mockito.Mockito.*;
import org.junit.jupiter.api.Test;

public class YardTest {
    @Test
    public void holds() throws Exception {
        Crane crane = mock(Crane.class);
        when(crane.lift()).thenReturn(5);
    }
}
