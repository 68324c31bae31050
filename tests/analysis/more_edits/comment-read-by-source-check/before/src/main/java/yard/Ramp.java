package yard;

public class Ramp {
    public int slope() {
        // Measured at the east end.
        return 6;
    }
}
