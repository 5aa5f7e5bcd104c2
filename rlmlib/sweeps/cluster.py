"""Run a sweep's tasks on a Dask cluster, without waiting for ever on one that cannot work."""

import pickle
import queue
import threading
import time
from collections.abc import Callable, Generator
from concurrent.futures import CancelledError
from contextlib import ExitStack, suppress
from typing import Any


class SweepError(RuntimeError):
    """A `sweep` could not finish.

    If its `measure` failed, the message names the point, and `__cause__` is the original error.
    """


def run_on_cluster(
    run: Callable[[Any], Any], tasks: list[Any], scheduler: Any, timeout: float
) -> Generator[Any, None, None]:
    """Yield results as they arrive. Dask itself reruns the tasks of a worker that dies."""
    try:
        from cloudpickle import dumps
        from distributed import Client, KilledWorker
    except ImportError as error:
        raise ImportError("scheduler= needs Dask: pip install distributed") from error

    def unpack_and_run(task: bytes, code: bytes) -> Any:
        """Dask would take a module that is missing as it unpacks a task for a broken worker."""
        return pickle.loads(code)(pickle.loads(task))

    with ExitStack() as cleanup:
        if isinstance(scheduler, Client):
            client = scheduler
        elif isinstance(scheduler, str):
            try:
                client = Client(scheduler, timeout=timeout, set_as_default=False)
            except (OSError, ValueError) as error:
                raise ConnectionError(f"Cannot reach the Dask scheduler {scheduler!r}") from error
            cleanup.callback(client.close, timeout=timeout)
        else:
            raise ValueError(f"scheduler must be an address or a Dask client, not {scheduler!r}")
        futures = client.map(unpack_and_run, list(map(dumps, tasks)), code=dumps(run), pure=False)
        cleanup.callback(lambda: [future.release() for future in futures])
        done: queue.SimpleQueue[Any] = queue.SimpleQueue()
        arrived: queue.SimpleQueue[Any] = queue.SimpleQueue()
        cleanup.callback(done.put, None)
        for future in futures:
            future.add_done_callback(done.put)
        threading.Thread(target=_fetch, args=(done, arrived), daemon=True).start()
        try:
            for _ in futures:
                yield _next_result(client, arrived, timeout)
        except KilledWorker as error:
            task = tasks[[future.key for future in futures].index(error.task)]
            raise SweepError(f"Workers kept dying at {task}, perhaps for lack of memory") from error
        except ImportError as error:
            raise SweepError(f"A worker lacks {error.name}: install it on each. {error}") from error


def _fetch(done: queue.SimpleQueue[Any], arrived: queue.SimpleQueue[Any]) -> None:
    """In a thread and with no time limit, since Dask's limit would also cut a slow transfer."""
    try:
        while (future := done.get()) is not None:
            arrived.put(future.result())
    except BaseException as error:
        arrived.put(error)


def _next_result(client: Any, arrived: queue.SimpleQueue[Any], timeout: float) -> Any:
    last_sign_of_life = time.monotonic()
    while time.monotonic() - last_sign_of_life <= timeout:
        try:
            result = arrived.get(timeout=0.5)
        except queue.Empty:
            with suppress(OSError):  # The scheduler may die as we ask.
                if client.status == "running" and client.nthreads():
                    last_sign_of_life = time.monotonic()
            continue
        if isinstance(result, CancelledError | OSError):
            gone = "The Dask scheduler went away, or cancelled the sweep"
            raise ConnectionError(gone) from result
        if isinstance(result, BaseException):
            raise result
        return result
    raise ConnectionError(
        f"The Dask scheduler has had no workers for {timeout:g} s. Start some, "
        "or raise timeout if they are waiting in a queue."
    )
