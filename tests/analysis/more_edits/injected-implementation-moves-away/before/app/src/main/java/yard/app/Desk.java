package yard.app;

@org.springframework.stereotype.Component
public class Desk {
    private final Store store;
    public Desk(Store store) { this.store = store; }
    public int size() { return store.size(); }
}
