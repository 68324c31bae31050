package yard;

public class Keep {}
