package yard;

public class Truck {
    private final Tank tank;

    Truck(Tank tank) {
        this.tank = tank;
    }

    public Tank getTank() {
        return tank;
    }
}
