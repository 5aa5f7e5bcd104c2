"""How far the running notebooks have got."""

import shutil
import sys
import time

LOG_SECONDS = 30.0


class Progress:
    """One line, rewritten in place on a terminal, and repeated now and then in a log."""

    def __init__(self) -> None:
        self._shown, self._logged = "", time.monotonic()

    def show(self, line: str) -> None:
        if sys.stdout.isatty():
            line = line[: shutil.get_terminal_size().columns - 1]  # A wrapped line would pile up.
            if line != self._shown:
                self.clear()
                print(line, end="", flush=True)
                self._shown = line
        elif time.monotonic() - self._logged >= LOG_SECONDS:
            print(line, flush=True)
            self._logged = time.monotonic()

    def clear(self) -> None:
        if self._shown:
            print(f"\r{' ' * len(self._shown)}\r", end="", flush=True)
            self._shown = ""
