package shop.web;

import org.springframework.context.ApplicationEventPublisher;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;
import shop.cart.Cart;
import shop.order.Checkout;
import shop.order.Order;
import shop.order.OrderPlaced;

@RestController
public class OrderController {
    private static final String CUSTOMER = "/customers/{customer}";

    private final Checkout checkout;
    private final ApplicationEventPublisher events;

    public OrderController(Checkout checkout, ApplicationEventPublisher events) {
        this.checkout = checkout;
        this.events = events;
    }

    @PostMapping(CUSTOMER + "/orders")
    public String place(String customer, Cart cart) {
        Order order = checkout.place(customer, cart);
        events.publishEvent(new OrderPlaced(order));
        return order.receipt();
    }
}
