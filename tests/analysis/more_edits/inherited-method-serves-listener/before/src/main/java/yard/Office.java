package yard;

public class Office { void work() { new Counter().onApplicationEvent(null); } }
