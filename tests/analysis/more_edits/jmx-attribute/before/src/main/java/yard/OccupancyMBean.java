package yard;

public interface OccupancyMBean {
    int getPercentFull();
}
