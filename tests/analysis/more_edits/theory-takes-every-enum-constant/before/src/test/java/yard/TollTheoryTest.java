package yard;

import static org.junit.Assert.assertTrue;

import org.junit.experimental.theories.*;
import org.junit.runner.RunWith;

@RunWith(Theories.class)
public class TollTheoryTest {
    @Theory
    public void staysUnderTheCap(Vehicle vehicle) {
        assertTrue(Toll.forAxles(vehicle.axles) <= 15);
    }
}
