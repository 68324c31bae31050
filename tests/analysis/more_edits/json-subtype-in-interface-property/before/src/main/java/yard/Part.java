package yard;

public interface Part { int size(); }
