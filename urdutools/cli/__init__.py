"""The commands: a module each, named for it, that holds its `command`."""

import os

COMMANDS = (
    "normalize",
    "tokenize",
    "segment",
    "tag",
    "train",
    "eval",
    "models",
    "convert",
    "clean",
    "split",
    "crossval",
    "bootstrap",
)

# Work is shared out between processes. BLAS threads would only slow the start and vary the last bits of a model.
for _variable in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS"):
    os.environ.setdefault(_variable, "1")
# Where lxml is installed openpyxl writes through it, and a full disk is then no OSError.
os.environ.setdefault("OPENPYXL_LXML", "False")
