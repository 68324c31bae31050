package shop.pricing;

import shop.cart.Cart;
import shop.money.Money;

public interface Discount {
    /** How much comes off the cart's total. */
    Money amount(Cart cart);
}
