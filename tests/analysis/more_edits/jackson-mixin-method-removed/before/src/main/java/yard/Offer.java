package yard;

public class Offer {
    public int getPrice() {
        return 90;
    }

    public int getMargin() {
        return 12;
    }
}
