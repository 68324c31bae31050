package yard;

public interface Check {
    boolean passes(int tonnes);
}
