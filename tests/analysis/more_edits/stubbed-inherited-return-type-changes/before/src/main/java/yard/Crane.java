package yard;

public interface Crane extends Machine {}
