package shop.money;

import java.math.BigDecimal;

/** An amount in whole cents, so that sums never drift. */
public record Money(long cents) implements Comparable<Money> {
    public static final Money ZERO = of(0);

    public static Money of(long cents) {
        return new Money(cents);
    }

    /** Reads an amount as a price list writes it, such as "12.50". */
    public static Money of(String amount) {
        return of(new BigDecimal(amount).movePointRight(2).longValueExact());
    }

    public Money plus(Money other) {
        return of(Math.addExact(cents, other.cents));
    }

    public Money minus(Money other) {
        return of(Math.subtractExact(cents, other.cents));
    }

    public Money times(int quantity) {
        return of(Math.multiplyExact(cents, quantity));
    }

    /** Rounds half a cent up. */
    public Money percent(int rate) {
        return of(Math.round(cents * rate / 100.0));
    }

    public boolean isAtLeast(Money other) {
        return compareTo(other) >= 0;
    }

    @Override
    public int compareTo(Money other) {
        return Long.compare(cents, other.cents);
    }

    @Override
    public String toString() {
        return BigDecimal.valueOf(cents, 2).toPlainString();
    }
}
