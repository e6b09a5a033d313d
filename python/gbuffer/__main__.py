"""`python -m gbuffer` is the `gbuffer` command."""

import sys

from gbuffer.cli import main

if __name__ == "__main__":
    sys.exit(main())
