package yard;

public class Crane implements Lifting {
    @Override
    public int reach() {
        return 30;
    }
}
