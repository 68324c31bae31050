package shop.money;

import static org.junit.Assert.assertEquals;

import org.junit.Test;

public class MoneyTest {
    @Test
    public void readsAPriceList() {
        assertEquals(Money.of(1250), Money.of("12.50"));
    }

    @Test
    public void roundsHalfACentUp() {
        assertEquals(Money.of(4), Money.of(50).percent(7));
    }
}
