"""A job may have far less memory than its machine."""

import subprocess
import sys

import pytest

from rlmlib._helpers.checks import memory_limit


@pytest.mark.parametrize(
    "line, file",
    [
        ("0::/slurm/job_7/step_0", "slurm/job_7/memory.max"),
        ("5:memory:/slurm/job_7/step_0", "memory/slurm/job_7/memory.limit_in_bytes"),
        ("0::/", "memory.max"),
    ],
)
def test_the_limit_of_any_control_group_above_us_counts(line, file, write, tmp_path):
    write("proc/self/cgroup", f"3:cpu:/elsewhere\n{line}\n")
    write("sys/fs/cgroup/slurm/job_7/step_0/memory.max", "max\n")
    assert memory_limit(tmp_path) > 1000
    write(f"sys/fs/cgroup/{file}", "1000\n")
    assert memory_limit(tmp_path) == 1000


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces ulimit -v")
def test_a_grammar_too_large_for_ulimit_is_refused():
    code = """
import psutil, resource, rlmlib as rlm
rlm.Ensemble(10, 10, 1, 1).draw(1)  # Loads the model, before we measure the memory in use.
resource.setrlimit(resource.RLIMIT_AS, [psutil.Process().memory_info().vms + 10**9] * 2)
rlm.Ensemble(10, 10, 1, 1).draw(1)
rlm.Ensemble(400, 10, 1, 1).draw(1)
"""
    errors = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stderr
    assert "ValueError: A stored grammar with N=400" in errors and "allows 1.0 GB" in errors
