package yard;

public class Row { int made; public Row() { made = 1; } public Row(int x) {} }
