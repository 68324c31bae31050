package yard;

public class Office {
    public Object work() throws Exception { return new yard.fees.Flat(); }
}
