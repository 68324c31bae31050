package yard;

public class Ticket implements java.io.Serializable { private static final long serialVersionUID = Versions.WIRE; }
