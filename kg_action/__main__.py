import sys

from kg_action.cli.main import start

if __name__ == "__main__":
    sys.exit(start())
