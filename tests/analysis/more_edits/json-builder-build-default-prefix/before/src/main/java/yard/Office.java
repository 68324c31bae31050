package yard;

public class Office {
    public Object work() throws Exception { return new Slot.Maker().withBay(1).build(); }
}
