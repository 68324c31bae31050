package yard;

public class Plan { public Slot slot; }
