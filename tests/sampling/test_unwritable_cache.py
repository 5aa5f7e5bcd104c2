import os
import subprocess
import sys

import pytest

SCRIPT = """
import resource
from rlmlib._helpers.compiled import kernel

@kernel
def inner(x): return x + 1

@kernel
def outer(x): return 2 * inner(x)

resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))
print(outer(1))
"""


@pytest.mark.skipif(os.name != "posix", reason="limits the size of files")
def test_kernels_run_when_their_code_cannot_be_saved(tmp_path):
    (script := tmp_path / "script.py").write_text(SCRIPT)
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
    assert subprocess.check_output([sys.executable, script], env=environment).strip() == b"4"
    assert not list(tmp_path.rglob("*.nb?"))
