"""Python runs this at the start of each of the dozens of processes that the tests start.

At its defaults, a quarter of their time would go on searching imported packages for garbage.
None lives long enough to need the search.
"""

import atexit
import gc
import sys

gc.set_threshold(0)
atexit.register(gc.freeze)
if "ipykernel_launcher" in sys.orig_argv:
    sys.modules["debugpy"] = None  # No test uses Jupyter's debugger.
