package yard;

public interface Store { int size(); }
