package pay;

import java.util.*;
import java.util.concurrent.Callable;
import java.util.function.*;
import pay.base.Register;

public class Till extends Register {
    void run(Runnable task) {}
    <T> void run(Callable<T> task) {}
    void sum(ToIntFunction<String> step) {}
    void sum(Function<String, Integer> step) {}
    void visit(Consumer<String> one) {}
    void visit(BiConsumer<String, String> two) {}
    void take(Object value) {}
    void take(char[] value) {}
    void take(Collection<String> values) {}
    void take(List<Integer> values) {}
    void size(int value) {}
    void size(long value) {}
    void size(double value) {}
    void size(char value) {}
    void size(String value) {}
    void spread(Object... values) {}
    void spread(String... values) {}
    void spread(int first, int second) {}
    <T extends Comparable<T>> void rank(T value) {}
    <T> void rank(T[] values) {}
    int count() { return 0; }
    void clear() {}
    static <T> T any() { return null; }

    void valueLambda() { run(() -> count()); }
    void voidLambda() { run(() -> clear()); }
    void voidBlock() { run(() -> { count(); }); }
    void throwingBlock() { run(() -> { throw new IllegalStateException(); }); }
    void endlessBlock() { run(() -> { while (true) { } }); }
    void brokenLoop() { run(() -> { while (true) { break; } }); }
    void voidReference() { run(this::clear); }
    void primitiveResult() { sum((String text) -> text.length()); }
    void boxedResult() { sum((String text) -> Integer.valueOf(text)); }
    void byArity() { visit((one, two) -> {}); }
    void byArguments() { take(new ArrayList<String>()); }
    void byOtherArguments() { take(Arrays.asList(1)); }
    void notACollection() { take("a"); }
    void promoted(char c, byte b) { size(c + b); }
    void shifted(long n) { size(1 << n); }
    void concatenated() { size(1 + 2 + "a" + 3); }
    void narrowed(boolean flag, char c) { size(flag ? c : 0); }
    void widened(boolean flag, Integer n) { size(flag ? n : 1L); }
    void incremented(char c) { size(c++); }
    void negated(char c) { size(-c); }
    void unboxedGeneric(List<Long> values) { size(Objects.requireNonNull(values.get(0))); }
    void noArguments() { spread(); }
    void mixed() { spread("a", 1); }
    void fixedFirst() { spread(1, 2); }
    void generic() { rank(new String[0]); }
    void inherited() { open("a"); }
    void protectedThroughOther(Register other) { other.close("a"); }
    void protectedThroughSelf() { close("a"); }
}
