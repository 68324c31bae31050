package yard;

public interface Jobs { Job make(int x); }
