import sys

from ascon_hls.cli import main

sys.exit(main())
