package yard;

public interface Check {
    boolean passes(String plate);
}
