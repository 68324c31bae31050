package yard;

public class Plan { Slot slot; }
