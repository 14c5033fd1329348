import sys

from unseen.cli.main import main

sys.exit(main())
