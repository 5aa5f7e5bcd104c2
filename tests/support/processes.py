"""Python processes for tests to kill."""

import multiprocessing

CONTEXT = multiprocessing.get_context("spawn")


def start(code, folder):
    """Run code in a folder. It hears Ctrl-C, even if the tests run in the background and do not."""
    opening = "import os, signal, sys; signal.signal(signal.SIGINT, signal.default_int_handler)"
    source = f"{opening}\nos.chdir({str(folder)!r})\n{code}"
    process = CONTEXT.Process(target=exec, args=(source, {"__name__": "__main__"}))
    process.start()
    return process


def exit_status(process):
    process.join(60)
    assert not process.is_alive()
    return process.exitcode
