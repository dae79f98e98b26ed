"""Every use of what Prefect and aiosqlite do not promise to keep.

After an upgrade of either, tests/flows/test_internals.py names what has moved.
"""

SUBFLOWS_ROUTE = "/switch-tasks/subflows"
"""Only our own servers have it."""
