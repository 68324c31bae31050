"""A small shop in two modules, and ways to read what its page shows."""

import re

WEB = "web/src/main/java/shop/web/Orders.java"
CORE = "core/src/main/java/shop/"
POM = "<project><groupId>shop</groupId><artifactId>{}</artifactId>{}</project>"
USES_CORE = "<dependencies><dependency><groupId>shop</groupId><artifactId>core</artifactId></dependency></dependencies>"
BASE = {
    "pom.xml": POM.format("all", "<modules><module>core</module><module>web</module></modules>"),
    "core/pom.xml": POM.format("core", ""),
    "web/pom.xml": POM.format("web", USES_CORE),
    ".kg-action.toml": '[[rules]]\nname = "No shortcuts"\nfrom = "shop.web"\nforbid = ["shop.db"]\n',
    WEB: """package shop.web;
import org.springframework.web.bind.annotation.*;
@RestController public class Orders {
  shop.order.Checkout checkout;
  shop.db.Sales sales;
  @PostMapping("/orders") void place() { checkout.pay("open sesame"); }
}""",
    f"{CORE}order/Checkout.java": """package shop.order;
public class Checkout {
  shop.db.Sales sales;
  public void pay(String word) {
    sales.save(new shop.db.Sale());
    shop.tax.Tax.rate();
  }
}""",
    f"{CORE}tax/Tax.java": "package shop.tax; public class Tax { public static int rate() { return 1; } }",
    f"{CORE}tax/Old.java": "package shop.tax; class Old { shop.db.Sale sale; }",
    f"{CORE}db/Sale.java": """package shop.db;
@jakarta.persistence.Entity public class Sale { shop.order.Checkout madeBy; }""",
    f"{CORE}db/Sales.java": """package shop.db;
public interface Sales extends org.springframework.data.jpa.repository.JpaRepository<Sale, Long> {}""",
}
CHANGE = {
    WEB: "// Every line moves down.\n" + BASE[WEB][:-1] + "  shop.db.Sale last;\n}",
    f"{CORE}mail/Receipt.java": "package shop.mail; class Receipt { int rate = shop.tax.Tax.rate(); }",
    f"{CORE}tax/Moved.java": "package shop.tax; class Moved { shop.db.Sale sale; }",
}


def written(repo, name, *options, env=None):
    file = repo.root.parent / f"{name}.html"
    result = repo.kg("map", "--html", file, *options, env=env)
    assert result.code == 0, result.stderr
    return file


def boxes(browser, kind=""):
    return sorted(browser.each(f".box{kind} .name"))


def arrows(browser, kind=""):
    return sorted(
        {tuple(re.match(r"(\S+) uses (\S+),", each).groups()) for each in browser.each(f".arrow{kind} title")}
    )


def lines(browser, mark=""):
    """Give the place, the member and the target of each use in the panel."""
    fields = "[e.title, e.querySelector('.member').textContent, e.querySelector('a').textContent]"
    return list(map(tuple, browser.each(f".use:has(.chip.{mark})" if mark else ".use", fields)))


def crumbs(browser):
    return browser.each("#crumbs a")[1:]


def focused(browser):
    return browser.evaluate("(document.activeElement.querySelector('.name') ?? document.activeElement).textContent")
