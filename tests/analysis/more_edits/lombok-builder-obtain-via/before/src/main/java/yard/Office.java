package yard;

public class Office {
    public Object work() throws Exception { return Slot.builder().build().next(); }
}
