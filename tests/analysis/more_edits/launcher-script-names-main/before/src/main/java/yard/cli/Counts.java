package yard.cli;

class Counts {
    static String describe(int count) {
        return count + " crates";
    }
}
