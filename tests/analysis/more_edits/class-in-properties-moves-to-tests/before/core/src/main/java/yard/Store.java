package yard;

public interface Store {}
