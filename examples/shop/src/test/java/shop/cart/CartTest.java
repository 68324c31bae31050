package shop.cart;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertThrows;

import org.junit.Test;
import shop.catalog.Category;
import shop.catalog.Product;
import shop.money.Money;

public class CartTest {
    private final Product tea = new Product("G-1", "Green tea", Category.GROCERIES, Money.of("3.50"));

    @Test
    public void addsUpItsLines() {
        assertEquals(Money.of("14.00"), new Cart().add(tea).add(tea, 3).total());
    }

    @Test
    public void refusesAnEmptyLine() {
        assertThrows(IllegalArgumentException.class, () -> new Cart().add(tea, 0));
    }
}
