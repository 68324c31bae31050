package yard;

public class Slot implements Named { public String getName() { return ""; } }
