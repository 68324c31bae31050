package yard.kit;

public class Sticker {
    private final int number;

    public Sticker(int number) {
        this.number = number;
    }

    public String getText() {
        return Digits.pad(number);
    }
}
