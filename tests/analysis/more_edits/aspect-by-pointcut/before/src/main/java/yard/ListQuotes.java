package yard;

public class ListQuotes implements Quotes {
    @Override
    public int priceOfWash() {
        return 200;
    }
}
