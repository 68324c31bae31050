package yard;

import static org.testng.Assert.assertEquals;

import org.testng.annotations.Test;

public class StockTest {
    @Test
    public void countsCones() {
        assertEquals(Stock.count("cones"), 96);
    }
}
