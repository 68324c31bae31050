package yard;

import org.junit.runner.RunWith;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.test.context.ContextConfiguration;
import org.springframework.test.context.junit4.SpringRunner;
import static org.junit.Assert.*;

import org.junit.Test;

@RunWith(SpringRunner.class)
@ContextConfiguration(classes = App.class)
public class YardTest {
    @Autowired Gate gate;

    @Test
    public void holds() throws Exception {
        assertEquals(1, gate.n);
    }
}
