package yard;

class Fuel {
    static int kilometres(int litres) {
        return litres * 4;
    }
}
