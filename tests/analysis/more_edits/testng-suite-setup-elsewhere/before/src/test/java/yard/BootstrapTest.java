package yard;

import static org.testng.Assert.assertEquals;

import org.testng.annotations.BeforeSuite;
import org.testng.annotations.Test;

public class BootstrapTest {
    @BeforeSuite
    public void seed() {
        Stock.put("cones", Pallets.units(2));
    }

    @Test
    public void hasNoUnknownItems() {
        assertEquals(Stock.count("anvils"), 0);
    }
}
