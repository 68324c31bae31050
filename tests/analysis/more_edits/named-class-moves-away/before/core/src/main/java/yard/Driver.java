package yard;

public class Driver {}
