package yard.units;

class Tons {
    static int toKilos(int tons) {
        return tons * 1000;
    }
}
