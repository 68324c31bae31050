package yard;

public class Slot extends Row { int version; }
