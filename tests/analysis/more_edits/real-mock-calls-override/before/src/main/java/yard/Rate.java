package yard;

public abstract class Rate {
    public int total() { return base(); }
    protected abstract int base();
}
