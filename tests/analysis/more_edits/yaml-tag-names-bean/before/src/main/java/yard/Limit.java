package yard;

public interface Limit {
    int minutes();
}
