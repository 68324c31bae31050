package yard;

public abstract class Tracked {
    private final String origin;

    protected Tracked() {
        this("copy");
    }

    protected Tracked(String origin) {
        this.origin = origin;
    }

    public String origin() {
        return origin;
    }
}
