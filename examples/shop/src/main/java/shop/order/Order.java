package shop.order;

import java.util.List;
import shop.cart.Cart;
import shop.money.Money;

public record Order(String customer, List<Cart.Line> lines, Money total, String paymentReference) {
    public String receipt() {
        var text = new StringBuilder();
        for (var line : lines) {
            text.append("%2d x %-24s %8s%n".formatted(line.quantity(), line.product().name(), line.total()));
        }
        return text.append("To pay: ").append(total.toString()).toString();
    }
}
