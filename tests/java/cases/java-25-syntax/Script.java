Counter counter = new Counter();

class Counter {
    void add() {}
}

void main() {
    report(List.of(counter));
}

void report(List<Counter> counters) {
    counters.forEach(each -> each.add());
}
