package yard;

public class Driver {
    private String name = "unknown";

    public void setFullName(String name) {
        this.name = name;
    }

    public String badge() {
        return "Driver " + name;
    }
}
