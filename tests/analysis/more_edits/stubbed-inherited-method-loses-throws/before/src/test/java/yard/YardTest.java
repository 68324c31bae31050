package yard;

import static org.junit.jupiter.api.Assertions.*;

import static org.mockito.Mockito.*;
import org.junit.jupiter.api.Test;

public class YardTest {
    @Test
    public void holds() throws Exception {
        Gate gate = mock(Gate.class);
        doThrow(new java.io.IOException()).when(gate).open();
    }
}
