package yard.app;

public interface Store { int size(); }
