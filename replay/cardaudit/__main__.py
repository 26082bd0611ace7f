"""``python -m cardaudit``."""

import sys

from cardaudit.cli import main

if __name__ == "__main__":
    sys.exit(main())
