package yard;

public enum Vehicle {
    VAN(2), LORRY(3);
    public final int axles;

    Vehicle(int axles) {
        this.axles = axles;
    }
}
