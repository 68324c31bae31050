package yard;

public class StayLimit implements Limit {
    private int minutes;

    public void setLongest(String text) {
        minutes = Spans.minutes(text);
    }

    @Override
    public int minutes() {
        return minutes;
    }
}
