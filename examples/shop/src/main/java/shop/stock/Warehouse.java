package shop.stock;

import java.util.HashMap;
import java.util.Map;
import shop.catalog.Product;

public class Warehouse {
    private final Map<String, Integer> onHand = new HashMap<>();

    public void add(Product product, int quantity) {
        onHand.merge(product.sku(), quantity, Integer::sum);
    }

    public int available(Product product) {
        return onHand.getOrDefault(product.sku(), 0);
    }

    public void take(Product product, int quantity) {
        if (available(product) < quantity) {
            throw new IllegalStateException(product.name() + " is sold out");
        }
        add(product, -quantity);
    }
}
