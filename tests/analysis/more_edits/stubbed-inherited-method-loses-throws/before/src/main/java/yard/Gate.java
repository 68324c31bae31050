package yard;

public interface Gate extends Door {}
