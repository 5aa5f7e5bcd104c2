import os
from pathlib import Path

import matplotlib
import pytest
from hypothesis import settings

os.environ.setdefault("OMP_NUM_THREADS", "1")  # The cores go to tests side by side.
matplotlib.use("Agg")
settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.unlink(missing_ok=True)  # Some file systems wait for the disk when we overwrite.
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture
def corpora():
    if not os.environ.get("RLMLIB_CORPORA"):
        pytest.skip("RLMLIB_CORPORA does not name the transcripts")
    return Path(os.environ["RLMLIB_CORPORA"]).resolve()
