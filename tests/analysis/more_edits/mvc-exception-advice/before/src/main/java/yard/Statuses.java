package yard;

import java.util.NoSuchElementException;

class Statuses {
    static int of(RuntimeException failure) {
        return failure instanceof NoSuchElementException ? 404 : 500;
    }
}
