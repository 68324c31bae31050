package odd;

import static odd.Outer.Mode.*;

import java.io.Serializable;
import java.util.*;
import java.util.function.*;

class Thing {
    void poke() {}
    Thing next() { return this; }
}
class Base {
    Base() {}
    Base(Thing thing) {}
    Base(Supplier<Thing> later) {}
    <T extends Thing> Base(T one, T other) {}
    void greet() {}
    static void shared() {}
}
interface Polite {
    Thing DEFAULT = make();
    static Thing make() { return null; }
    default void bow() { secret(); }
    private void secret() {}
}
interface Visitor<R> {
    <T extends Thing> R visit(T thing);
}

public class Outer extends Base implements Polite {
    enum Mode {
        FAST(thing -> thing.poke()) {
            void run() { super.run(); helper(); }
        },
        SLOW(Thing::poke);
        Mode(Consumer<Thing> step) {}
        void run() {}
        static void helper() {}
    }
    class Inner {
        Inner(int size) {}
        void up() { Outer.super.greet(); }
        Runnable later() { return Outer.super::greet; }
    }
    static class Stranger extends Inner {
        Stranger(Outer outer) { outer.super(1); }
    }

    Outer() { super(() -> new Thing().next()); }
    Outer(Thing thing) { super(thing, thing.next()); }
    void greet() {}
    public void bow() { Polite.super.bow(); }
    <T> T pick(T value) { return value; }
    void use(int value) {}
    void use(Integer value) {}
    void use(Object value) {}
    void use(Supplier<Thing> value) {}

    void staticThroughInstance(Outer other) { other.shared(); }
    void importedConstant() { FAST.run(); }
    void inheritedConstant() { DEFAULT.poke(); }
    void superReference() { Runnable task = super::greet; }
    void explicitArgument() { this.<Thing>pick(null).poke(); }
    void intersectionCast() { Object task = (Consumer<Thing> & Serializable) thing -> thing.poke(); }
    void conditionalLambdas(boolean flag) { Function<Thing, Thing> step = flag ? thing -> thing.next() : Thing::next; }
    void switchLambdas(int n) { Consumer<Thing> step = switch (n) { case 0 -> thing -> thing.poke(); default -> null; }; }
    void curried() { Function<Thing, Function<Thing, Runnable>> step = one -> other -> () -> other.poke(); }
    void inArray() { Visitor<?>[] all = { new Visitor<Thing>() { public <T extends Thing> Thing visit(T it) { return it.next(); } } }; }
    void assigned(Consumer<Thing>[] steps) { steps[0] = thing -> thing.poke(); }
    void localRecord() {
        record Pair(Thing left) {
            Thing twice() { return left.next(); }
        }
        enum Kind { ONE; void tell() {} }
        Kind.ONE.tell();
        new Pair(null).twice().poke();
    }
    void anonymousVar() { var counter = new Object() { void add() {} }; counter.add(); }
    void labelled(List<Thing> things) { outer: for (var thing : things) { do { thing.poke(); continue outer; } while (true); } }
    void asserted(Thing thing) { assert thing.next() != null : thing; synchronized (pick(thing)) { } }
    void fallsThrough(int n) { switch (n) { case 0: Thing thing; default: thing = null; thing.poke(); } }
    void mixedChoice(boolean flag) { use(flag ? 1 : "a"); }
    void nullChoice(boolean flag) { use(flag ? 1 : null); }
    void boxedChoice(boolean flag, Integer n) { use(flag ? n : n); }
    void assignmentValue(int n) { use(n += 1L); }
    void castValue(Object value) { use((int) value); }
    void lengthValue(int[][] grid) { use(grid[0].length); }
    void constructorReference() { use(Thing::new); }
    void superWildcard(List<? super Thing> things) { use(things.get(0)); }
    void compared(int a, int b) { use(a < b); }
    void parenthesized(int a, int b) { use((a) + b); }
    void negativeCast(long a) { use((int) -a); }
}
