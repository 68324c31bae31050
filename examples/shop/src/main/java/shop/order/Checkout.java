package shop.order;

import shop.cart.Cart;
import shop.money.Money;
import shop.pricing.Pricing;

public class Checkout {
    private final Pricing pricing;
    private final Payments payments;

    public Checkout(Pricing pricing, Payments payments) {
        this.pricing = pricing;
        this.payments = payments;
    }

    public Order place(String customer, Cart cart) {
        if (cart.lines().isEmpty()) {
            throw new IllegalArgumentException("the cart is empty");
        }
        Money total = pricing.total(cart);
        return new Order(customer, cart.lines(), total, payments.charge(customer, total));
    }
}
