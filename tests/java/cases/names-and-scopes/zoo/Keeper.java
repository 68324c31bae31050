package zoo;

import static zoo.food.Pantry.*;
import static zoo.food.Pantry.Bowl;
import static zoo.food.Cellar.fetch;

import java.util.*;

class Cat {
    void feed() {}
}
class Dog {
    void feed() {}
}
class Base {
    Dog pet;
    static class Toy {
        void feed() {}
    }
}
class Middle extends Base {
    private Dog pet;
    private static class Toy {}
    private void greet() {}
}
interface Left {
    Object pick();
    void tie();
    default void wave() {}
}
interface Right {
    Cat pick();
    void tie();
    default void wave() {}
}
interface Both extends Left, Right {
    default void wave() { Left.super.wave(); }
}

public class Keeper {
    Cat pet;
    Cat Dog;
    static class Toy {
        void feed() {}
    }
    void greet() {}

    class Child extends Middle {
        void hiddenField() { pet.feed(); }
        void hiddenClass(Toy toy) { toy.feed(); }
        void privateMethod() { greet(); }
        void outer() { Keeper.this.pet.feed(); }
    }

    void obscured() { Dog.feed(); }
    void staticOnDemand() { SPARE.fill(); }
    void staticType(Bowl bowl) { bowl.fill(); }
    void singleShadowsOnDemand() { fetch(); }
    void qualified() { zoo.food.Pantry.fetch(); }
    void blockEnds() { { Dog pet = null; } pet.feed(); }
    void loopEnds(List<Dog> dogs) { for (Dog pet : dogs) { } pet.feed(); }
    void whenTrue(Object o) { if (o instanceof Dog pet && pet != null) pet.feed(); }
    void whenFalse(Object o) { if (o instanceof Dog pet) { } else pet.feed(); }
    void afterReturn(Object o) { if (!(o instanceof Dog pet)) return; pet.feed(); }
    void afterNothing(Object o) { if (!(o instanceof Dog pet)) { } pet.feed(); }
    void afterLoop(Object o) { while (!(o instanceof Dog pet)) { } pet.feed(); }
    void localClass() {
        class Cat {
            void feed() {}
        }
        new Cat().feed();
    }
    void inheritedFieldWins(Cat pet) { new Base() { void go() { pet.feed(); } }; }
    void captured(Dog pet) { new Object() { void go() { pet.feed(); } }; }
    void narrowestReturn(Both both) { both.pick().feed(); }
    void equallyAbstract(Both both) { both.tie(); }
}
