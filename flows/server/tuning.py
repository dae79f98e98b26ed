"""Settings for our own Prefect servers. They must be in the environment before Prefect is imported."""

import gc
import os

_EVERY_SERVER = {
    "PREFECT_SERVER_ANALYTICS_ENABLED": "false",
    "PREFECT_SERVER_UI_SHOW_PROMOTIONAL_CONTENT": "false",
    "PREFECT_SERVER_UI_API_URL": "/api",
    "PREFECT_SERVER_DATABASE_TIMEOUT": "60",
    "PREFECT_SERVER_SERVICES_TASK_RUN_RECORDER_BATCH_SIZE": "500",
    "PREFECT_SERVER_SERVICES_TASK_RUN_RECORDER_FLUSH_INTERVAL": "1",
    "PREFECT_SERVER_SERVICES_EVENT_PERSISTER_BATCH_SIZE": "500",
    "PREFECT_SERVER_SERVICES_EVENT_PERSISTER_FLUSH_INTERVAL": "2",
}
# Nobody watches a private server, so it keeps runs, logs and artifacts, and does nothing with the events themselves.
_PRIVATE = {
    "PREFECT_SERVER_SERVICES_EVENT_PERSISTER_ENABLED": "false",
    "PREFECT_SERVER_SERVICES_TRIGGERS_ENABLED": "false",
    "PREFECT_SERVER_EVENTS_STREAM_OUT_ENABLED": "false",
    "PREFECT_SERVER_REGISTER_BLOCKS_ON_START": "false",
}


def tune(*, private: bool) -> None:
    """What the user has set stays."""
    for name, value in (_EVERY_SERVER | (_PRIVATE if private else {}) | {"DO_NOT_TRACK": "1"}).items():
        os.environ.setdefault(name, value)


def collect_seldom() -> None:
    """Imports make many objects and no garbage; collecting would add a tenth to start-up."""
    gc.set_threshold(50_000)


def settle_memory() -> None:
    """Call once Prefect is imported: the collector would otherwise walk its million objects again and again."""
    gc.freeze()
    collect_seldom()
