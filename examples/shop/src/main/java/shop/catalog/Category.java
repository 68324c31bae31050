package shop.catalog;

public enum Category {
    BOOKS(7),
    GROCERIES(7),
    HARDWARE(19);

    private final int taxRate;

    Category(int taxRate) {
        this.taxRate = taxRate;
    }

    /** In percent of the net price. */
    public int taxRate() {
        return taxRate;
    }
}
