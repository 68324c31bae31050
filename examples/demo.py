"""Run the main job on a pull request to examples/shop, in a temporary repository, and print its comment."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

SOURCES = "src/main/java/shop"
COUPON = """\
package shop.pricing;

import shop.cart.Cart;
import shop.money.Money;

/** A fixed amount off, for carts that are large enough. */
public record Coupon(Money value, Money minimumTotal) implements Discount {
    @Override
    public Money amount(Cart cart) {
        return cart.total().isAtLeast(minimumTotal) ? value : Money.ZERO;
    }
}
"""
RESERVE = """\
    public void reserve(Cart cart, Warehouse warehouse) {
        cart.lines().forEach(line -> warehouse.take(line.product(), line.quantity()));
    }

"""


def main() -> None:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        shop = Path(folder, "shop")
        shutil.copytree(Path(__file__).parent / "shop", shop, ignore=shutil.ignore_patterns("target"))
        git(shop, "init", "--quiet", "--initial-branch=main")
        commit(shop, "Open the shop")

        narrate("$ kg-action map shop")
        kg_action(shop, "map", "shop")
        narrate("\nA branch adds coupons, reserves stock, and counts discounts towards free shipping.")
        git(shop, "switch", "--quiet", "--create", "coupons")
        make_change(shop / SOURCES)
        narrate("\n$ kg-action check")
        kg_action(shop, "check", expected_code=1)
        narrate("\n$ kg-action check --fix")
        kg_action(shop, "check", "--fix")
        narrate("\n$ kg-action rules --base main")
        kg_action(shop, "rules", "--base", "main", expected_code=1)
        commit(shop, "Add coupons")
        for question in (["entry-points"], ["impact", "Warehouse.take"]):
            narrate(f"\n$ kg-action {' '.join(question)}")
            kg_action(shop, *question)
        narrate("\n$ kg-action report --base main\n")
        kg_action(shop, "report", "--base", "main")


def make_change(sources: Path) -> None:
    (sources / "pricing/Coupon.java").write_text(COUPON, encoding="utf-8")
    edit(sources / "pricing/Pricing.java", "cart.total().isAtLeast(", "cart.total().minus(discount(cart)).isAtLeast(")
    checkout = sources / "order/Checkout.java"
    edit(checkout, "import shop.pricing.Pricing;\n", "import shop.pricing.Pricing;\nimport shop.stock.Warehouse;\n")
    edit(checkout, "    public Order place(", RESERVE + "    public Order place(")


def edit(file: Path, old: str, new: str) -> None:
    file.write_text(file.read_text(encoding="utf-8").replace(old, new), encoding="utf-8")


def commit(shop: Path, message: str) -> None:
    git(shop, "add", "--all")
    git(shop, "-c", "user.name=Demo", "-c", "user.email=demo@example.invalid", "commit", "--quiet", "-m", message)


def git(shop: Path, *arguments: str) -> None:
    # The reader's own settings might sign commits or run hooks.
    isolated = {**os.environ, "GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
    subprocess.run(["git", *arguments], cwd=shop, env=isolated, check=True)


def kg_action(shop: Path, *arguments: str, expected_code: int = 0) -> None:
    """Only the comment goes to stdout, so that it can be saved and viewed as Markdown."""
    output = None if arguments[0] == "report" else sys.stderr
    code = subprocess.run([sys.executable, "-m", "kg_action", *arguments], cwd=shop, stdout=output).returncode
    if code != expected_code:
        sys.exit(f"kg-action {arguments[0]} exited with {code}")


def narrate(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


if __name__ == "__main__":
    main()
