package shop.stock;

import org.springframework.context.event.EventListener;
import org.springframework.stereotype.Component;
import shop.order.OrderPlaced;

@Component
public class Picking {
    private final Warehouse warehouse;

    public Picking(Warehouse warehouse) {
        this.warehouse = warehouse;
    }

    @EventListener
    public void pick(OrderPlaced event) {
        event.order().lines().forEach(line -> warehouse.take(line.product(), line.quantity()));
    }
}
