package yard;

public class Dispatcher {
    private final Radio radio;
    private String prefix = "Yard";

    public Dispatcher(Radio radio) {
        this.radio = radio;
    }

    public void call(String driver) {
        radio.send(prefix + ": " + driver);
    }
}
