package yard;

public class Turnstile {
    private final Tally tally = new Tally();

    public int pass() {
        return Counters.bump(tally, "passed");
    }
}
