package shop.cart;

import java.util.ArrayList;
import java.util.List;
import shop.catalog.Product;
import shop.money.Money;

/** What a customer has picked so far. */
public class Cart {
    public record Line(Product product, int quantity) {
        public Money total() {
            return product.price().times(quantity);
        }

        public Money tax() {
            return product.tax().times(quantity);
        }
    }

    private final List<Line> lines = new ArrayList<>();

    public Cart add(Product product) {
        return add(product, 1);
    }

    public Cart add(Product product, int quantity) {
        if (quantity < 1) {
            throw new IllegalArgumentException("quantity must be positive: " + quantity);
        }
        lines.add(new Line(product, quantity));
        return this;
    }

    public List<Line> lines() {
        return List.copyOf(lines);
    }

    /** Before tax and discounts. */
    public Money total() {
        return lines.stream().map(Line::total).reduce(Money.ZERO, Money::plus);
    }

    public Money tax() {
        return lines.stream().map(Line::tax).reduce(Money.ZERO, Money::plus);
    }
}
