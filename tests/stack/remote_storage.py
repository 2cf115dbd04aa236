"""A storage with no local paths, as an object store has none. A test can make it refuse a write, or stall in one."""

import errno
import io
import os
import time
from pathlib import Path

from django.core.files import File
from django.core.files.storage import FileSystemStorage, Storage


class RemoteStorage(Storage):
    """A write stops half way if `switches` holds a file `refuse.WORD` or `stall.WORD` and its name has that word."""

    def __init__(self, location, switches):
        self.disk, self.switches = FileSystemStorage(location), Path(switches)
        for name in ("exists", "size", "delete", "listdir"):
            setattr(self, name, getattr(self.disk, name))

    def _open(self, name, mode="rb"):
        return File(io.BytesIO(Path(self.disk.path(name)).read_bytes()), name)

    def _save(self, name, content):
        data, path = b"".join(content.chunks()), Path(self.disk.path(name))
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data[: len(data) // 2])
        if self._switched("refuse", name):
            raise OSError(errno.ENOSPC, "No space left in the bucket")
        if self._switched("stall", name):
            (self.switches / f"stalled.{os.getpid()}").touch()
        while self._switched("stall", name):
            time.sleep(0.05)
        path.write_bytes(data)
        return name

    def _switched(self, action, name):
        return any(switch.suffix[1:] in name for switch in self.switches.glob(f"{action}.*"))
