package yard;

import static org.junit.jupiter.api.Assertions.*;

import static org.mockito.Mockito.*;
import org.junit.jupiter.api.Test;

public class YardTest extends Base {
    @Test
    public void holds() throws Exception {
        when(crane.lift()).thenReturn(5);
    }
}
