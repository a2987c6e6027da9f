import sys

from keste.cli.main import main

sys.exit(main())
