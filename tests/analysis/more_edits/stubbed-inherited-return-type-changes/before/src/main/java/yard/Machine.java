package yard;

public interface Machine { int lift(); }
