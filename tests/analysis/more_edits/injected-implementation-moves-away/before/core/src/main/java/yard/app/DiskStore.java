package yard.app;

@org.springframework.stereotype.Component
public class DiskStore implements Store { public int size() { return 1; } }
