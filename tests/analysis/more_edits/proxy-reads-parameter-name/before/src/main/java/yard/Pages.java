package yard;

public interface Pages {
    String search(String plate);
}
