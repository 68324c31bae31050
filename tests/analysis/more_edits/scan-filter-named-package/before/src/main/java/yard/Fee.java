package yard;

public interface Fee { int due(); }
