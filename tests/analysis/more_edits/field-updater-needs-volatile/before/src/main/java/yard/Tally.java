package yard;

class Tally {
    volatile int passed;

    int passed() {
        return passed;
    }
}
