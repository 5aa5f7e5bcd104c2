"""Run a sweep's tasks on a Dask cluster, without waiting for ever on one that cannot work."""

import queue
import time
from collections.abc import Callable, Generator
from concurrent.futures import CancelledError
from contextlib import ExitStack
from typing import Any


def run_on_cluster(
    run: Callable[[Any], Any], tasks: list[Any], scheduler: Any, timeout: float
) -> Generator[Any, None, None]:
    """Yield results as they arrive. Dask itself reruns the tasks of a worker that dies."""
    try:
        from distributed import Client
    except ImportError as error:
        raise ImportError("scheduler= needs Dask: pip install distributed") from error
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
        futures = client.map(run, tasks, key="sweep", pure=False)
        cleanup.callback(lambda: [future.release() for future in futures])
        yield from _results(client, futures, timeout)


def _results(client: Any, futures: list[Any], timeout: float) -> Generator[Any, None, None]:
    done: queue.SimpleQueue[Any] = queue.SimpleQueue()
    for future in futures:
        future.add_done_callback(done.put)
    remaining, last_sign_of_life = len(futures), time.monotonic()
    while remaining:
        future = None
        try:
            future = done.get(timeout=0.5)
            result = future.result(timeout=0.5)
        except CancelledError as error:
            raise ConnectionError("The Dask scheduler went away, or cancelled the sweep") from error
        except (queue.Empty, TimeoutError):
            if future is not None:  # Its worker died before we fetched the result.
                done.put(future)
            if client.status == "running" and client.nthreads():
                last_sign_of_life = time.monotonic()
            elif time.monotonic() - last_sign_of_life > timeout:
                raise ConnectionError(
                    f"The Dask scheduler has had no workers for {timeout:g} s. Start some, "
                    "or raise timeout if they are waiting in a queue."
                ) from None
        else:
            remaining, last_sign_of_life = remaining - 1, time.monotonic()
            yield result
