package shop.pricing;

import java.util.List;
import shop.cart.Cart;
import shop.money.Money;

/** Turns a cart into the amount to pay. */
public class Pricing {
    private static final Money SHIPPING = Money.of("4.90");
    private static final Money FREE_SHIPPING_FROM = Money.of("50.00");

    private final List<Discount> discounts;

    public Pricing(Discount... discounts) {
        this.discounts = List.of(discounts);
    }

    public Money total(Cart cart) {
        return cart.total().minus(discount(cart)).plus(cart.tax()).plus(shipping(cart));
    }

    /** Discounts do not add up: the customer gets the best one. */
    public Money discount(Cart cart) {
        return discounts.stream().map(discount -> discount.amount(cart)).max(Money::compareTo).orElse(Money.ZERO);
    }

    public Money shipping(Cart cart) {
        return cart.total().isAtLeast(FREE_SHIPPING_FROM) ? Money.ZERO : SHIPPING;
    }
}
