package yard;

public class Row { int id; }
