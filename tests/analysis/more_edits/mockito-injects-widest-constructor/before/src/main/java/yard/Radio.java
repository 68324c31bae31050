package yard;

public interface Radio {
    void send(String text);
}
