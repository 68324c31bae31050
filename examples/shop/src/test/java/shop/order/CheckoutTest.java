package shop.order;

import static org.junit.Assert.assertEquals;

import org.junit.Test;
import shop.cart.Cart;
import shop.catalog.Category;
import shop.catalog.Product;
import shop.money.Money;
import shop.pricing.Pricing;

public class CheckoutTest {
    private final Product book = new Product("B-1", "Field guide to mosses", Category.BOOKS, Money.of("20.00"));
    private final Checkout checkout = new Checkout(new Pricing(), (customer, amount) -> "paid " + amount);

    @Test
    public void chargesTaxAndShipping() {
        assertEquals("paid 26.30", checkout.place("customer-1", new Cart().add(book)).paymentReference());
    }

    @Test
    public void shipsLargeOrdersFree() {
        assertEquals(Money.of("64.20"), checkout.place("customer-1", new Cart().add(book, 3)).total());
    }
}
