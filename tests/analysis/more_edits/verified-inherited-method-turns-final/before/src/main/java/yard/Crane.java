package yard;

public class Crane extends Machine {}
