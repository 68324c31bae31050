package yard;

public class Account {
    private final int daysLate;

    Account(int daysLate) {
        this.daysLate = daysLate;
    }

    public int owedAfter(int moreDays) {
        return Penalties.forDays(daysLate + moreDays);
    }
}
