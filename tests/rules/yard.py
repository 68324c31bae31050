"""A small project with rules, in a real repository."""

import json

from kg_action.cli.main import main
from tests.support import Result

CORE_AVOIDS_WEB = 'from = "yard.core"\nforbid = ["yard.web"]'
PAGE = """public class Page {
  public static final int WIDTH = 80;
  public static int views;
  public Page() {}
  public static void show() {}
  public void draw(int size) {}
  public void draw(String text) {}
  public static class Part {}
}"""


def sources(classes, folder="src/main/java"):
    """Each key is a class's qualified name. Its text starts on line 1, after the package."""
    return {
        f"{folder}/{name.replace('.', '/')}.java": f"package {name.rpartition('.')[0]}; {text}\n"
        for name, text in classes.items()
    }


def settings(*rules, above=""):
    return {".kg-action.toml": above + "".join(f"\n[[rules]]\n{rule}\n" for rule in rules)}


class Yard:
    def __init__(self, repo, capsys):
        self.repo = repo
        self._capsys = capsys

    def rules(self, *rules, above=""):
        self.repo.write(settings(*rules, above=above))

    def write(self, classes, folder="src/main/java"):
        """A class with no text is deleted."""
        self.repo.write(sources({name: text for name, text in classes.items() if text}, folder))
        for path in sources({name: "" for name, text in classes.items() if not text}, folder):
            (self.repo.root / path).unlink()

    def start(self, rule, classes):
        self.rules(rule)
        self.write(classes)
        self.repo.commit()

    def run(self, *arguments):
        return Result(main([*arguments, str(self.repo.root)]), *self._capsys.readouterr())

    def judge(self, *options):
        result = self.run("rules", "--json", *options)
        self.found = json.loads(result.stdout)
        assert result.code == any(each["certain"] for each in self.found["violations"])
        return [
            f"{each['file'].rpartition('/')[2].removesuffix('.java')}:{each['line']}{'' if each['certain'] else '?'}"
            for each in self.found["violations"]
        ]

    def all(self):
        """Give `Class:line` for each violation, with a question mark after a guess."""
        return self.judge()

    def new(self):
        return self.judge("--base", "HEAD")
