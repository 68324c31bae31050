package shop.order;

import shop.money.Money;

public interface Payments {
    /** Returns the payment's reference. */
    String charge(String customer, Money amount);
}
