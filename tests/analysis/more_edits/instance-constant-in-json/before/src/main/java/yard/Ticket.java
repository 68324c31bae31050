package yard;

public class Ticket { public final int version = Versions.WIRE; }
