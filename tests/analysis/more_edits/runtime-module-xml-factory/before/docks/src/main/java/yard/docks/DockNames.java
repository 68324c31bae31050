package yard.docks;

class DockNames {
    static String at(int index) {
        return "D" + (index + 1);
    }
}
