import sys

from refevals.cli.main import main

sys.exit(main())
