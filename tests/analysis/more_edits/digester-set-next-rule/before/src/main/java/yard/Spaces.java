package yard;

class Spaces {
    static int in(int metres) {
        return metres / 6;
    }
}
