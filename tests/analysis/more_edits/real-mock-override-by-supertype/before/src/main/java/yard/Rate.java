package yard;

public interface Rate { int total(); }
