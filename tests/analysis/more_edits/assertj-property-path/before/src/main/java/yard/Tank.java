package yard;

public class Tank {
    private final int litres;

    Tank(int litres) {
        this.litres = litres;
    }

    public int getRange() {
        return Fuel.kilometres(litres);
    }
}
