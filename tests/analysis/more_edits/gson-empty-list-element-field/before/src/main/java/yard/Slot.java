package yard;

public class Slot { int bay; }
