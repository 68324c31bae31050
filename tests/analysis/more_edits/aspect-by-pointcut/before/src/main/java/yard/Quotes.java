package yard;

public interface Quotes {
    int priceOfWash();
}
