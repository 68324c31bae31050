package yard.data;

class Fleet {
    static int laden(int payload) {
        return payload + 7;
    }
}
