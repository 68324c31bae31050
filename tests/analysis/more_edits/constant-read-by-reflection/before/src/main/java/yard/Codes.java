package yard;

public class Codes {
    public static final int FULL = 11;
    public static final int SHUT = Bases.GATE + 1;
}
