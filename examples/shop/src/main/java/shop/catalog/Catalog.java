package shop.catalog;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import shop.money.Money;

public class Catalog {
    private final Map<String, Product> products = new HashMap<>();

    public Product add(String sku, String name, Category category, String price) {
        var product = new Product(sku, name, category, Money.of(price));
        products.put(product.sku(), product);
        return product;
    }

    public Product get(String sku) {
        Product product = products.get(sku);
        if (product == null) {
            throw new NoSuchElementException("no such product: " + sku);
        }
        return product;
    }

    public List<Product> cheapestFirst(Category category) {
        return products.values().stream()
                .filter(product -> product.category() == category)
                .sorted((left, right) -> left.price().compareTo(right.price()))
                .toList();
    }
}
