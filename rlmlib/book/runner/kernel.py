"""Execute one notebook, and leave no process behind."""

import json
import os
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any

import nbformat
import papermill
from jupyter_client.asynchronous import AsyncKernelClient
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from jupyter_core.utils import ensure_event_loop, run_sync
from nbformat import NotebookNode
from papermill.engines import papermill_engines
from papermill.execute import raise_for_execution_errors

from ..._helpers.files import replacing
from . import notebooks, parameters

_PYTHON = {"name": "python3", "display_name": "Python 3", "language": "python"}


class _Manager(AsyncKernelManager):
    """Keeps its client, whose sockets papermill leaves open when it is given a manager."""

    connected: AsyncKernelClient | None = None

    def client(self, **options: Any) -> AsyncKernelClient:  # type: ignore[override]
        self.connected = super().client(**options)
        return self.connected


class Execution:
    """One run of a notebook, which another thread may watch and kill."""

    def __init__(self, path: Path, target: Path, values: dict[str, Any]) -> None:
        self.path, self.target = path, target
        self.notebook = _prepared(notebooks.read(path), values)
        self.notebook.metadata.papermill.update(input_path=str(path), output_path=str(target))
        self.started = time.monotonic()
        self._manager = _Manager(kernel_name=self.notebook.metadata.kernelspec.name)

    def run(self, environment: dict[str, str]) -> None:
        """Run it in this Python and in its own folder. `target` keeps what ran, come what may."""
        data = str(notebooks.data_folder(self.path))
        environment = environment | {"RLMLIB_DATA": data, "RLMLIB_NOTEBOOK": self.path.stem}
        try:
            with _kernel(self._manager, self.notebook, environment) as options:
                options["resources"] = {"metadata": {"path": str(self.path.parent)}}
                papermill_engines.execute_notebook_with_engine(
                    None, self.notebook, progress_bar=False, **options
                )
            raise_for_execution_errors(self.notebook, None)
        finally:
            for cell in self.notebook.cells:  # papermill marks all as completed, if it is stopped.
                if (run := cell.metadata.get("papermill", {})) and not run.get("start_time"):
                    run["status"] = "pending"
            # Not left to papermill, which takes a path for a template or an address.
            with replacing(self.target) as draft:
                nbformat.write(self.notebook, draft)

    def position(self) -> str:
        code = [cell for cell in self.notebook.cells if cell.cell_type == "code"]
        begun = sum(
            c.metadata.get("papermill", {}).get("status", "pending") != "pending" for c in code
        )
        return f"{self.path.stem} cell {begun} of {len(code)}"

    def kill(self) -> None:
        """Make `run` fail, if its kernel has started."""
        if process := getattr(self._manager.provisioner, "process", None):
            process.kill()


def _prepared(notebook: NotebookNode, values: dict[str, Any]) -> NotebookNode:
    notebook.metadata.pop("jupytext", None)  # The output has no script to pair with.
    if python := parameters.is_python(notebook):
        notebook.metadata.kernelspec = _PYTHON
    as_json = json.loads(json.dumps(values, default=repr, skipkeys=True))
    notebook = papermill.execute_notebook(notebook, None, as_json, prepare_only=True)
    for cell in notebook.cells:
        if python and values and "injected-parameters" in cell.metadata.tags:
            cell.source = parameters.assignments(values)
    return notebook


@contextmanager
def _kernel(
    manager: _Manager, notebook: NotebookNode, environment: dict[str, str]
) -> Iterator[dict[str, Any]]:
    """The options with which papermill starts a kernel that ends when this block does."""
    with tempfile.TemporaryDirectory() as sockets, ExitStack() as guards:
        guards.enter_context(closing(ensure_event_loop()))  # Jupyter leaves one in each thread.
        if parameters.is_python(notebook):
            # With no kernel folders, a user's own "python3" cannot select another environment.
            manager.kernel_spec_manager = KernelSpecManager(kernel_dirs=[])
            if os.name == "posix" and len(os.fsencode(sockets)) < 90:  # A socket's name is short.
                manager.transport, manager.ip = "ipc", f"{sockets}/kernel"
        if spec := manager.kernel_spec:  # Its values are templates, in which $$ stands for $.
            spec.env = spec.env | {k: v.replace("$", "$$") for k, v in environment.items()}

        def guard(**_: Any) -> None:
            if group := getattr(manager.provisioner, "pgid", None):
                guards.enter_context(_guard(group))

        try:
            yield {"kernel_name": manager.kernel_name, "km": manager, "on_notebook_start": guard}
        finally:
            if manager.connected:
                manager.connected.stop_channels()
            if manager.provisioner and manager.has_kernel:
                # A shutdown interrupts first, which a kernel may have time to log as an error.
                run_sync(manager.provisioner.kill)()
                run_sync(manager.shutdown_kernel)(now=True)


def _guard(group: int) -> subprocess.Popen[bytes]:
    """Ends a process group when its input closes, as it does even if we are killed outright."""
    return subprocess.Popen(
        ["/bin/sh", "-c", f"read line; kill -s TERM -- -{group}"],
        stdin=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )
