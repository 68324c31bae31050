"""A few Java files, and changes to them, for the report's and the Action's tests."""

from kg_action.extract.builder import Builder
from kg_action.snapshot.project import find_project
from kg_action.snapshot.worktree import WorkTree

MONEY = "src/main/java/shop/money/Money.java"
CART = "src/main/java/shop/Cart.java"
TILL = "src/main/java/shop/Till.java"
LOG = "src/main/java/shop/log/Log.java"
CART_TEST = "src/test/java/shop/CartTest.java"
FILES = {
    MONEY: """\
package shop.money;

public class Money {
    public static long add(long left, long right) {
        return left + right;
    }

    public static long round(long cents) {
        return cents / 5 * 5;
    }
}
""",
    LOG: """\
package shop.log;

public class Log {
    public static void note(long text) {
    }
}
""",
    CART: """\
package shop;

import shop.money.Money;

public class Cart {
    public long total() {
        return Money.add(1, 2);
    }

    public long tax() {
        return Money.add(3, 4);
    }
}
""",
    TILL: """\
package shop;

import shop.money.Money;

public class Till {
    long close(Cart cart) {
        long sum = Money.add(cart.total(), cart.tax());
        return Money.round(sum);
    }
}
""",
    CART_TEST: """\
package shop;

class CartTest {
    @org.junit.Test void addsUp() {
        new Cart().total();
    }
}
""",
}

# Each is (path, old, new).
ROUND_TOTAL = (CART, "return Money.add(1, 2);", "return Money.round(Money.add(1, 2));")
LOG_SUM = (TILL, "        return Money.round", "        shop.log.Log.note(sum);\n        return Money.round")
# With ROUND_CONSTANT this merges cleanly into a wrong graph: the new call binds to the new overload.
OVERLOAD_ROUND = (
    MONEY,
    "    public static long round(",
    "    public static long round(int cents) {\n        return cents;\n    }\n\n    public static long round(",
)
ROUND_CONSTANT = (CART, "return Money.add(1, 2);", "return Money.add(1, Money.round(2));")


def edit(root, *edits):
    for path, old, new in edits:
        text = (root / path).read_bytes().decode()
        assert old in text
        (root / path).write_bytes(text.replace(old, new).encode())


def extract(root, graph="graph.json"):
    """In this process, which is many times quicker than the command."""
    (root / graph).parent.mkdir(exist_ok=True)
    (root / graph).write_bytes(Builder(None).build(WorkTree(find_project(root))).text())
