import sys

from kg_action.cli.main import main

if __name__ == "__main__":
    sys.exit(main())
