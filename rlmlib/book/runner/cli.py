"""The command line: `rlm run`, `rlm html` and `rlm copy`."""

import argparse
import logging
import os
import re
import sys
import tempfile
import time
from collections.abc import Iterable
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from pathlib import Path
from typing import Any

from jupyter_client.kernelspec import NoSuchKernel
from papermill.exceptions import PapermillExecutionError

from .. import layout, outputs
from . import contents, notebooks, parameters
from .kernel import Execution
from .progress import Progress
from .schedule import Schedule


def main(arguments: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="rlm", description="The Random Language Model notebooks.")
    commands = parser.add_subparsers(required=True, dest="command")
    run = commands.add_parser("run", help="execute notebooks headless")
    add = run.add_argument
    about = f"name, number, path, or a part: {', '.join(contents.PARTS)} (all numbered ones)"
    add("notebooks", nargs="*", metavar="NOTEBOOK", help=about)
    add(
        "-p",
        nargs=2,
        action="append",
        default=[],
        metavar=("NAME", "VALUE"),
        help="set a parameter",
    )
    add("--quick", action="store_true", help="tiny sizes, only to see that everything runs")
    add("--alone", action="store_true", help="without the notebooks split from those named")
    add("--out", type=Path, default=Path("out"), metavar="DIR", help="where results go (out)")
    add("--jobs", type=int, metavar="N", help="notebooks at once (one chapter for each core)")
    add("--html", action="store_true", help="also build a site of the results in DIR/html")
    add("--refresh", action="store_true", help="also replace the committed .ipynb files and data/")
    html = commands.add_parser("html", help="build the site from the committed notebooks")
    about = "where the site goes (out/html)"
    html.add_argument("--out", type=Path, default=Path("out/html"), metavar="DIR", help=about)
    html.add_argument("--strict", action="store_true", help="make every warning an error")
    copy = commands.add_parser("copy", help="copy the notebooks and data, overwriting nothing")
    copy.add_argument("folder", type=Path, metavar="DIR")
    arguments = sys.argv[1:] if arguments is None else arguments
    # Only a parser without subcommands lets names and options come in any order.
    running = arguments[:1] == ["run"]
    # argparse takes -1e-3 for an option, unless there is a space in it.
    arguments = [f" {each}" if re.match(r"-\.?\d", each) else each for each in arguments]
    options = run.parse_intermixed_args(arguments[1:]) if running else parser.parse_args(arguments)
    try:
        if arguments[0] == "html":
            committed = layout.listed(layout.book(), ".ipynb").values()
            return _html(committed, options.out.expanduser(), options.strict)
        return _run(options) if running else _copy(options.folder)
    except (ValueError, OSError) as error:
        print(f"rlm: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("rlm: interrupted. Only a run with -p cache true can be resumed.", file=sys.stderr)
        return 130


def _html(paths: Iterable[Path], folder: Path, strict: bool = False) -> int:
    from ..site import build  # Slow to import.

    print(f"Open {build(paths, folder, strict)}")
    return 0


def _copy(folder: Path) -> int:
    written, kept = notebooks.copy(folder)
    print(f"Copied {len(written)} files into {folder}.")
    if kept:
        print(f"Left out {len(kept)}, since they or their paired files are there already.")
    return 0


def _plan(options: argparse.Namespace) -> dict[Path, dict[str, Any]]:
    """Each notebook with its parameters. Whatever is wrong with the request is raised here."""
    given, plan = {name: text.removeprefix(" ") for name, text in options.p}, {}
    known: set[str] = set()
    if "out" in given:
        raise ValueError("Give the output folder as --out, not as a parameter")
    if options.jobs is not None and options.jobs < 1:
        raise ValueError(f"--jobs must be at least 1, not {options.jobs}")
    if options.refresh and (given or options.quick):
        raise ValueError("--refresh keeps runs at the defaults only: leave out -p and --quick")
    for path in contents.find(options.notebooks, options.alone):
        if options.out.resolve() == path.parent.resolve():
            raise ValueError(
                f"--out must not be the folder of {path.name}, whose .ipynb it would replace"
            )
        if options.refresh and not notebooks.data_folder(path).is_dir():
            raise ValueError(f"--refresh needs a data folder beside the folder of {path.name}")
        try:
            defaults, quick = parameters.declared(notebooks.read(path))
        except SyntaxError as error:
            raise ValueError(
                f"{path}: parameters cell, line {error.lineno}: {error.msg}"
            ) from error
        known |= defaults.keys()
        # `Results.saved` reads `_quick`, to tell these values from those that a user chose.
        plan[path] = quick | {"_quick": quick} if options.quick and quick else {}
        if isinstance(defaults.get("out", ...), str | None):
            plan[path]["out"] = parameters.seen_from(path.parent, str(options.out))
        for name, text in given.items():
            if name in defaults:
                value = parameters.typed(name, text, defaults[name])
                plan[path][name] = parameters.with_paths(value, defaults[name], path.parent)
    for name in given.keys() - known:
        raise ValueError(
            f"No chosen notebook has a parameter {name}.{notebooks.nearest(name, known)}"
        )
    return plan


def _run(options: argparse.Namespace) -> int:
    options.out = options.out.expanduser()
    plan = _plan(options)
    try:
        options.out.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=options.out).close()
    except OSError as error:
        raise ValueError(f"--out {options.out} cannot be written to: {error.strerror}") from error
    for name in ["papermill", "asyncio", "traitlets"]:  # We report failures and Ctrl-C ourselves.
        logging.getLogger(name).setLevel(logging.CRITICAL)
    os.environ["TQDM_DISABLE"] = "1"
    if corpora := os.environ.get("RLMLIB_CORPORA"):
        os.environ["RLMLIB_CORPORA"] = str(Path(corpora).expanduser().absolute())
    kind = "trial" if options.quick or options.p else "refresh" if options.refresh else "full"
    with outputs.run(kind, options.out):
        failed = _execute(plan, options)
    if options.html:
        _html(options.out.glob("[!.]*.ipynb"), options.out / "html")
    if failed:
        print(f"rlm: failed: {', '.join(failed)}", file=sys.stderr)
    return 1 if failed else 0


def _execute(plan: dict[Path, dict[str, Any]], options: argparse.Namespace) -> list[str]:
    """Run the notebooks, and return the names of those that failed."""
    schedule, progress, failed = Schedule(list(plan), options.jobs), Progress(), []
    running: dict[Future[None], Execution] = {}
    with ThreadPoolExecutor(schedule.jobs) as threads:
        try:
            while schedule.waiting or running:
                for path, limits in schedule.take([e.path for e in running.values()]).items():
                    execution = Execution(path, options.out / f"{path.stem}.ipynb", plan[path])
                    running[threads.submit(execution.run, limits)] = execution
                done = len(plan) - len(schedule.waiting) - len(running)
                positions = ", ".join(execution.position() for execution in running.values())
                progress.show(f"[{done} of {len(plan)} done] {positions}")
                for future in wait(running, 0.2, FIRST_COMPLETED).done:
                    progress.clear()
                    if not _succeeded(future, execution := running.pop(future), options):
                        failed.append(execution.path.stem)
        finally:
            progress.clear()
            while wait(running, 0.05).not_done:  # Again and again, since one may be starting.
                for execution in running.values():
                    execution.kill()
    return sorted(failed)


def _succeeded(future: Future[None], execution: Execution, options: argparse.Namespace) -> bool:
    path = execution.path
    try:
        future.result()
        if options.refresh:
            notebooks.refresh(path, execution.notebook, options.out)
    except OSError as error:
        print(f"{path.stem} ... failed", flush=True)
        print(f"rlm: the result of {path.stem} cannot be written: {error}", file=sys.stderr)
        return False
    except (PapermillExecutionError, RuntimeError, NoSuchKernel) as error:  # Or a dead kernel.
        cause = f"{getattr(error, 'ename', 'Kernel')}: {getattr(error, 'evalue', error)}"
        print(f"{path.stem} ... failed", flush=True)
        print(f"rlm: {cause}\nrlm: what ran is in {execution.target}", file=sys.stderr)
        return False
    print(f"{path.stem} ... {time.monotonic() - execution.started:.0f} s", flush=True)
    return True
