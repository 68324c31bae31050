package shop.pricing;

import shop.cart.Cart;
import shop.money.Money;

/** A percentage off each line that is bought in quantity. */
public record BulkDiscount(int minimumQuantity, int rate) implements Discount {
    @Override
    public Money amount(Cart cart) {
        Money amount = Money.ZERO;
        for (Cart.Line line : cart.lines()) {
            if (line.quantity() >= minimumQuantity) {
                amount = amount.plus(line.total().percent(rate));
            }
        }
        return amount;
    }
}
