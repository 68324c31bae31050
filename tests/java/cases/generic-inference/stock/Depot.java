package stock;

import java.util.*;
import java.util.concurrent.*;
import java.util.function.*;
import java.util.stream.*;

class Item implements Comparable<Item> {
    String name() { return ""; }
    int weight() { return 0; }
    Shelf shelf() { return null; }
    public int compareTo(Item other) { return 0; }
}
class Crate extends Item {
    String name() { return ""; }
}
class Barrel extends Item {}
class Shelf {
    String name() { return ""; }
    List<Item> items() { return null; }
}
abstract class Builder<B extends Builder<B, T>, T> {
    B named(String name) { return null; }
    abstract T build();
}
class CrateBuilder extends Builder<CrateBuilder, Crate> {
    CrateBuilder sealed() { return this; }
    Crate build() { return null; }
}
class Rack<T> {
    class Slot {
        T held() { return null; }
    }
    Rack(T first) {}
    Slot slot() { return null; }
    <R> Rack<R> map(Function<? super T, ? extends R> step) { return null; }
}
class ShelfRack extends Rack<Shelf> {
    ShelfRack() { super(null); }
    String first(Slot slot) { return slot.held().name(); }
}

public class Depot {
    static <T> T same(T value) { return value; }
    static <T> T either(T one, T other) { return one; }
    static <T, C extends Collection<T>> C fill(C target, T value) { return target; }
    static <T> Supplier<T> later(Supplier<T> supplier) { return supplier; }

    void selfTyped() { new CrateBuilder().named("a").sealed().build().name(); }
    void bounded(List<? extends Crate> crates) { crates.get(0).name(); }
    <T extends Item & Runnable> void variable(T item) { item.shelf(); }
    void nested(Crate crate) { same(same(crate)).name(); }
    void joined(Crate crate, Barrel barrel) { either(crate, barrel).name(); }
    void diamond(Shelf shelf) { new Rack<>(shelf).slot().held().name(); }
    void qualifiedInner(Rack<Crate> rack) { rack.new Slot().held().name(); }
    void mapped(Rack<Item> rack) { rack.map(Item::shelf).map(shelf -> shelf.items()).slot().held().get(0).weight(); }
    void raw(Rack rack) { rack.slot().held().toString(); }
    void explicit() { Collections.<Shelf>emptyList().get(0).name(); }
    void throughBound(Crate crate) { fill(new ArrayList<>(), crate).get(0).name(); }
    void supplied() { later(() -> later(Shelf::new)).get().get().name(); }
    void fromTarget(List<Item> items) { items.sort(Comparator.comparing(item -> item.shelf().name())); }
    Comparator<Shelf> fromReturn() { return Comparator.comparing(shelf -> shelf.name()); }
    void chained() { Comparator.comparing(Item::weight).thenComparing(item -> item.shelf().name()); }
    void grouped(List<Item> items) {
        items.stream().collect(Collectors.groupingBy(item -> item.shelf(), Collectors.mapping(item -> (Crate) item, Collectors.toList())))
            .forEach((shelf, crates) -> { shelf.name(); crates.get(0).name(); });
    }
    void entries(Map<Shelf, Crate> map) { map.entrySet().stream().map(Map.Entry::getValue).findFirst().get().name(); }
    void flattened(List<Shelf> shelves) { shelves.stream().flatMap(shelf -> shelf.items().stream()).toArray(Item[]::new)[0].weight(); }
    void async(Shelf shelf) { CompletableFuture.supplyAsync(() -> { return shelf; }).thenApply(Shelf::items).join().get(0).name(); }
    void chosen(boolean flag, Crate crate, Barrel barrel) { (flag ? crate : barrel).name(); }
    void switched(int n, Crate crate) { (switch (n) { case 0 -> null; default -> { yield crate; } }).name(); }
    void ownClass(Crate crate) { crate.getClass().cast(crate).name(); }
    void cloned(Shelf[] shelves) { shelves.clone()[0].name(); }
    void anonymous(Shelf shelf) { new Rack<>(shelf) { private String label() { return slot().held().name(); } }.label(); }
}
