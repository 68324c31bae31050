package yard;

public class Office { void work() { new Lease().release(); } }
