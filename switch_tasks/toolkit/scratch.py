"""A table for more data than should be kept in memory."""

import sqlite3
import threading
import weakref


class ScratchTable:
    """Bytes by key. SQLite keeps a few megabytes in memory, and the rest in a private file that has no name."""

    def __init__(self) -> None:
        self._database = sqlite3.connect("", check_same_thread=False)
        self._database.execute("CREATE TABLE entries (key TEXT PRIMARY KEY, value BLOB)")
        self._lock = threading.Lock()
        weakref.finalize(self, self._database.close)

    def __setitem__(self, key: str, value: bytes) -> None:
        with self._lock:
            self._database.execute("REPLACE INTO entries VALUES (?, ?)", (key, value))

    def get(self, key: str) -> bytes | None:
        with self._lock:
            found = self._database.execute("SELECT value FROM entries WHERE key = ?", (key,)).fetchone()
        return found[0] if found else None
