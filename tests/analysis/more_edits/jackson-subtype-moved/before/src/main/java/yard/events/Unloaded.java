package yard.events;

public class Unloaded implements Event {
    public int crates;

    @Override
    public int change() {
        return crates;
    }
}
