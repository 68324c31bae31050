package yard;

import static org.testng.Assert.assertTrue;

import org.testng.annotations.Test;

public class RampTest extends Tabled {
    @Test(dataProvider = "samples")
    public void lightLoads(int tons) {
        assertTrue(Ramp.takes(tons));
    }
}
