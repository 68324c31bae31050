"""A small project with overloads, dispatch, an anonymous class, tests and a library supertype."""

import re

from kg_action.analysis.view import view_of
from kg_action.answers.ask import ask
from kg_action.answers.request import Request
from kg_action.answers.text.pages import render_page
from kg_action.extract.builder import Builder
from kg_action.snapshot.project import find_project
from kg_action.snapshot.worktree import WorkTree
from tests.support import write_files

MAIN = "core/src/main/java/shop/"
CART = MAIN + "Cart.java"

FILES = {
    MAIN + "Priced.java": """package shop;

public interface Priced {
    int price();
}
""",
    MAIN + "Item.java": """package shop;

public class Item implements Priced {
    public Item(String name) {}

    @Override
    public int price() {
        return Tax.rate("food") + Tax.rate(1);
    }

    @Override
    public String toString() {
        return "rate(1)"; // rate(2)
    }
}
""",
    MAIN + "Gift.java": """package shop;

public class Gift extends Item {
    public Gift() {
        super("gift");
    }

    @Override
    public int price() {
        return super.price() + 1;
    }
}
""",
    MAIN + "Tax.java": """package shop;

import java.util.List;

public class Tax {
    public static int rate(String kind) {
        return kind.length();
    }

    public static int rate(int zone) {
        return zone;
    }

    public static <T> int sum(List<T> parts, T... more) {
        return parts.size();
    }
}
""",
    CART: """package shop;

import java.util.List;

public class Cart {
    int total(List<Priced> items) {
        int sum = Tax.rate("cart");
        for (Priced item : items) {
            sum += item.price();
        }
        return sum + Tax.rate("again");
    }

    Runnable later(Item item) {
        return new Runnable() {
            public void run() {
                item.price();
            }
        };
    }

    static class Line {
        int cost() {
            return Tax.rate("line");
        }
    }
}
""",
    "core/src/test/java/shop/CartTest.java": """package shop;

class CartTest {
    @org.junit.Test void totals() {
        helper();
    }

    @org.junit.Test void defers() {
        new Cart().later(new Item("tea"));
    }

    void helper() {
        new Cart().total(null);
        Tax.rate("test");
    }
}
""",
    "web/src/main/java/web/Owners.java": """package web;

import org.springframework.data.jpa.repository.JpaRepository;

interface OwnerRepository extends JpaRepository<String, Integer> {}

class Owners {
    void add(OwnerRepository owners) {
        owners.save("Ann");
    }
}
""",
}

# A call of a method that its receiver lacks, as in the middle of an edit.
UNRESOLVED = {
    MAIN + "Chimes.java": "package shop;\nclass Chime { void ring() {} }\nclass Gong { void ring() {} }\n",
    MAIN + "Bell.java": """package shop;

class Bell {
    void unknown(Bell other) {
        other.ring();
    }

    void known(Chime chime) {
        chime.ring();
    }
}
""",
}


def crowd(modules=3, files=20, methods=20):
    """Enough callers of `Tax.rate(int)` for several pages."""
    body = "".join(
        f"    void computesTheRateOfZoneNumber{n}() {{\n        shop.Tax.rate({n});\n    }}\n" for n in range(methods)
    )
    return {
        f"m{module}/src/main/java/m{module}/User{n}.java": f"package m{module};\n\nclass User{n} {{\n{body}}}\n"
        for module in range(modules)
        for n in range(files)
    }


def view_in(folder, files=None, builder=None, previous=None):
    write_files(folder, files or {})
    tree = WorkTree(find_project(folder))
    return view_of(tree, (builder or Builder(None, workers=1)).build(tree), previous)


def text_of(view, query, symbol, **options):
    return render_page(ask(view, Request(query, symbol, **options))).text


def cursor_in(text):
    match = re.search(r"with cursor (\S+),", text)
    return match and match[1]


def citations(text):
    """Each (path, line) in an answer's packed lists, read as an agent would read them."""
    found, folder = [], ""
    for line in text.split("\n"):
        if line.endswith("/"):
            folder = line.removeprefix("./")
        elif match := re.fullmatch(r" (\S+\.java) (.*)", line):
            numbers = ",".join(re.findall(r":([\d,]+)", match[2])).split(",")
            found += [(folder + match[1], int(number)) for number in numbers]
    return found
