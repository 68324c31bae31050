package yard;

public class Machine {
    private final java.util.List<String> log = new java.util.ArrayList<>();
    public void stop() { log.add("stop"); }
}
