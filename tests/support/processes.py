"""Real processes for tests: started on loopback, waited for, and always stopped."""

import os
import secrets
import signal
import socket
import subprocess
import time
from contextlib import suppress
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def free_port():
    """Below the range that outgoing connections draw on, so it stays free while its server restarts."""
    while True:
        port = 10_000 + secrets.randbelow(22_000)
        with suppress(OSError), socket.create_server(("127.0.0.1", port)):
            return port


def wait_for(condition, what, seconds=180):
    """The first true result of `condition()`."""
    began = time.monotonic()
    while not (result := condition()):
        waited = time.monotonic() - began
        assert waited < seconds, f"gave up waiting for {what}"
        # Asking takes processor time from what is awaited, so a long wait asks less often.
        time.sleep(min(0.1 + waited / 10, 1))
    return result


class Process:
    """A program in a process group of its own, with its output in `log`. It can be stopped and started again."""

    def __init__(self, argv, log, **options):
        self.argv, self.log, self.options = [str(part) for part in argv], Path(log), {"cwd": ROOT, **options}
        self.popen = None

    def start(self):
        with self.log.open("ab") as log:
            self.popen = subprocess.Popen(
                self.argv, stdin=subprocess.DEVNULL, stdout=log, stderr=log, start_new_session=True, **self.options
            )
        wait_for(self._ready_or_dead, f"{self.argv[0]} to start")
        return self

    def ready(self):
        return True

    def _ready_or_dead(self):
        assert self.popen.poll() is None, f"{self.argv} ended:\n{self.output()}"
        return self.ready()

    def output(self):
        return self.log.read_text()

    def stop(self):
        """Kills the whole group, with no chance to tidy up."""
        with suppress(ProcessLookupError):
            os.killpg(self.popen.pid, signal.SIGKILL)
        self.popen.wait()

    def __enter__(self):
        try:
            return self.start()
        except BaseException:
            self.stop()
            raise

    def __exit__(self, *_):
        self.stop()
