"""Makes a fork wait while another thread is starting the API up.

Importing modules and compiling patterns take locks that are not ours, and that nobody would release in the child.
"""

import os
import threading

starting = threading.RLock()

if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=starting.acquire, after_in_parent=starting.release, after_in_child=starting.release)
