package yard;

public class Shift {
    private final int start;

    private Shift(int start) {
        this.start = start;
    }

    public static Shift parse(String text) {
        return new Shift(Clocks.hour(text));
    }

    public boolean isLate() {
        return start >= 18;
    }
}
