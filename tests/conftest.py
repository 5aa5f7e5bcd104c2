import compileall
import gc
import os
from importlib.metadata import distributions
from pathlib import Path

import pytest

HERE = Path(__file__).parent


def pytest_configure(config):
    """Set what every process of the tests inherits, the workers of xdist among them."""
    if hasattr(config, "workerinput"):
        return
    compileall.compile_dir(HERE.parent / "rlmlib", quiet=2)
    paths = [str(HERE / "startup"), os.environ.get("PYTHONPATH")]
    os.environ.update(
        PYTHONPATH=os.pathsep.join(filter(None, paths)),
        OMP_NUM_THREADS="1",  # The cores go to tests side by side.
        MALLOC_MMAP_THRESHOLD_=str(2**27),  # As in `rlm run`: keep the memory of large arrays.
        MALLOC_TRIM_THRESHOLD_=str(2**28),
        # The networks here take a few steps, so optimising their code costs more than it saves.
        JAX_DISABLE_MOST_OPTIMIZATIONS="1",
    )
    if any(jaxlib.version.startswith("0.10.") for jaxlib in distributions(name="jaxlib")):
        # Its older code generator is faster still. A version that lacked the flag would abort.
        os.environ.setdefault("XLA_FLAGS", "--xla_cpu_use_fusion_emitters=false")


def pytest_collection():
    """These imports wait until now, so that xdist can start its workers without them."""
    import matplotlib
    from hypothesis import settings

    import rlmlib.book.runner  # noqa: F401  (It must come before nbformat, to spare it a slow import.)

    matplotlib.use("Agg")
    settings.register_profile(
        "seeded", derandomize=True, deadline=None, database=None, max_examples=60
    )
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


def pytest_runtest_setup():
    """A library's `gc.collect`, and pytest's last, need not visit all that came before."""
    gc.freeze()
