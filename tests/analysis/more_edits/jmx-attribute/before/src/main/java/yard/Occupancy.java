package yard;

public class Occupancy implements OccupancyMBean {
    private final int taken;

    Occupancy(int taken) {
        this.taken = taken;
    }

    @Override
    public int getPercentFull() {
        return Ratios.percent(taken, 3);
    }
}
