package shop;

import shop.cart.Cart;
import shop.catalog.Catalog;
import shop.catalog.Category;
import shop.order.Checkout;
import shop.pricing.BulkDiscount;
import shop.pricing.Pricing;

public class Main {
    public static void main(String[] arguments) {
        var catalog = new Catalog();
        catalog.add("B-1", "Field guide to mosses", Category.BOOKS, "24.00");
        catalog.add("G-1", "Green tea", Category.GROCERIES, "3.50");

        var cart = new Cart().add(catalog.get("B-1")).add(catalog.get("G-1"), 12);
        var checkout = new Checkout(new Pricing(new BulkDiscount(10, 5)), (customer, amount) -> "invoice-1");
        System.out.println(checkout.place("customer-1", cart).receipt());
    }
}
