package yard.jobs;

public class Purge extends Chore {
    @Override
    protected String work() {
        return "kept " + days + " days";
    }
}
