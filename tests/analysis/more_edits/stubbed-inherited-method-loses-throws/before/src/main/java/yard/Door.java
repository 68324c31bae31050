package yard;

public interface Door { void open() throws java.io.IOException; }
