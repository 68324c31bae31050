package yard;

public class Crane {
    public int power() { return 1; }
    public final int lift() { return power(); }
}
