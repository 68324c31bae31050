"""Linux's inotify, used only to learn in which folders nothing at all has happened.

The kernel queues an event before the write that causes it returns, so an empty queue is proof. Libraries for this
deliver events later, from a thread, which would leave a moment in which an answer is stale.
"""

import contextlib
import ctypes
import os
import re
import struct
import sys
import weakref
from pathlib import Path

# IN_MODIFY, IN_ATTRIB, IN_CLOSE_WRITE, IN_MOVED_FROM, IN_MOVED_TO, IN_CREATE, IN_DELETE, IN_DELETE_SELF, IN_MOVE_SELF
_EVENTS = 0x2 | 0x4 | 0x8 | 0x40 | 0x80 | 0x100 | 0x200 | 0x400 | 0x800
_EVENT = struct.Struct("iIII")
_OVERFLOW = -1  # An event with this number says that others were lost.
# On a network share or a virtual machine's mount, others write without this kernel knowing.
_LOCAL_FILE_SYSTEMS = {"btrfs", "ext2", "ext3", "ext4", "f2fs", "overlay", "tmpfs", "xfs", "zfs"}


class Notifier:
    def __init__(self, libc: ctypes.CDLL, handle: int) -> None:
        self._libc = libc
        self._handle = handle
        self._folders: dict[int, list[str]] = {}  # Two paths to one folder share a number.
        weakref.finalize(self, os.close, handle)

    def watch(self, folder: str) -> bool:
        """False where the folder has gone, or the user's limit on watches is reached."""
        number: int = self._libc.inotify_add_watch(self._handle, os.fsencode(folder), _EVENTS)
        self._folders.setdefault(number, []).append(folder)
        return number >= 0

    def stirred_folders(self) -> set[str]:
        """Return those in which anything has happened since the last call."""
        numbers = set()
        with contextlib.suppress(BlockingIOError):
            while events := os.read(self._handle, 1 << 16):
                position = 0
                while position < len(events):
                    number, _, _, name_size = _EVENT.unpack_from(events, position)
                    numbers.add(number)
                    position += _EVENT.size + name_size
        stirred = self._folders.keys() if _OVERFLOW in numbers else numbers
        return {folder for number in stirred for folder in self._folders[number]}


def open_notifier(root: Path) -> Notifier | None:
    """None where silence would prove nothing about the files under `root`."""
    if sys.platform != "linux":
        return None
    try:
        if not is_local(root, os.fsdecode(Path("/proc/self/mounts").read_bytes())):
            return None
        libc = ctypes.CDLL(None)
        handle = libc.inotify_init1(os.O_NONBLOCK | os.O_CLOEXEC)
    except (OSError, AttributeError):
        return None
    return Notifier(libc, handle) if handle >= 0 else None


def is_local(root: Path, mount_table: str) -> bool:
    mounts = {}
    for line in mount_table.split("\n"):
        if len(fields := line.split(" ")) > 2:
            mounts[Path(re.sub(r"\\([0-7]{3})", lambda match: chr(int(match[1], 8)), fields[1]))] = fields[2]
    holding = next((mounts[folder] for folder in (root, *root.parents) if folder in mounts), "unknown")
    return {holding, *(kind for point, kind in mounts.items() if point.is_relative_to(root))} <= _LOCAL_FILE_SYSTEMS
