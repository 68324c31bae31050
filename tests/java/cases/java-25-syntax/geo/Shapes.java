package geo;

import module java.base;
import java.lang.annotation.*;

@Target(ElementType.TYPE_USE) @interface Checked {}

class Point {
    void move() {}
}
sealed interface Shape {
    record Dot(Point at) implements Shape {}
    record Pair<T>(T left, Shape right) implements Shape {}
    record Empty() implements Shape {}
}
sealed interface Maybe<T> {
    record Some<T>(T value) implements Maybe<T> {}
}
class Figure {
    Figure(int sides) {}
    Figure(String name) {}
}

public class Shapes extends Figure {
    Shapes(int sides) {
        check(sides);
        super(sides);
    }

    static void check(int sides) {}
    static void Empty() {}
    void label(String first, String @Checked ... rest) {}
    void label(Object only) {}
    void caf\u00e9() {}

    void annotatedVarargs() { label("a", "b", "c"); }
    void escapedName() { café(); }
    void importedModule(List<Point> points) { points.getFirst().move(); }
    void qualifiedRecord(Shape shape) { if (shape instanceof Shape.Pair(var left, Shape.Dot(final var at))) at.move(); }
    void inferredRecord(Maybe<Point> maybe) { if (maybe instanceof Maybe.Some(var point)) point.move(); }
    void alternatives(Shape shape) {
        switch (shape) {
            case Shape.Empty() -> {}
            case final Shape.Dot dot when dot != null -> check(1);
            case Shape.Dot _, Shape.Pair<?> _ -> label("\uuu0041");
        }
    }
    void annotatedCatch() {
        try { } catch (IllegalStateException | @Checked IllegalArgumentException e) { check(2); }
    }
    void textBlock() {
        label("""
            // check(3); \""" /* "
            """, "'", '"' + "//");
    }
}
