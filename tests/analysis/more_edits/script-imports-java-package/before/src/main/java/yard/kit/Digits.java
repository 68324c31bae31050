package yard.kit;

class Digits {
    static String pad(int number) {
        return String.format("%04d", number);
    }
}
