package yard;

import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;

class Counters {
    static int bump(Object holder, String name) {
        return updater(holder, name).incrementAndGet(holder);
    }

    @SuppressWarnings("unchecked")
    private static AtomicIntegerFieldUpdater<Object> updater(Object holder, String name) {
        return AtomicIntegerFieldUpdater.newUpdater((Class<Object>) holder.getClass(), name);
    }
}
