package yard;

public interface Bookings {
    void book(int slot) throws Exception;
    int count();
}
