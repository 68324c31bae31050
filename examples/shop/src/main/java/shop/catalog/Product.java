package shop.catalog;

import shop.money.Money;

/** Something for sale, at its price before tax. */
public record Product(String sku, String name, Category category, Money price) {
    public Money tax() {
        return price.percent(category.taxRate());
    }
}
