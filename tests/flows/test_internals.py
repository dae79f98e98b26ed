"""What flows/internals leans on. After an upgrade of Prefect or aiosqlite, a failure here names what has moved."""

import ast
import inspect
from pathlib import Path
from pkgutil import resolve_name

import pytest

FLOWS = Path(__file__).parents[2] / "flows"

# Each name, with words that its source must hold for our use of it to be right.
LEANED_ON = {
    "aiosqlite:Connection._execute": ["fn", "*args"],
    "aiosqlite:Connection.in_transaction": [],
    "prefect.server.api.server:create_app": ["ephemeral", "final", "app.api_app = "],
    "prefect.server.database.configurations:AioSqliteConfiguration.begin_transaction": ["with_for_update"],
    "prefect.server.database.dependencies:set_database_config": [],
    "prefect.server.models.events:flow_run_state_change_event": ["initial_state_id", "validated_state_id"],
    "prefect.server.models.flows:read_flow_labels": [],
    "prefect.server.events.schemas.lifecycle:artifact_collection_created_event": [],
    "prefect.server.events.schemas.lifecycle:artifact_collection_updated_event": [],
    "prefect.server.utilities.messaging.memory:Topic": ["_subscriptions", "def by_name"],
    "prefect.server.utilities.messaging.memory:Subscription": ["self._queue"],
    "prefect.utilities.engine:emit_task_run_state_change_event": ["return emit_event(", '"initial_state"'],
    "prefect.utilities.engine:commit_control_intent_and_ack": ["is not _prefect_sigterm_handler"],
    "prefect._internal.control_listener:get_intent": [],
    "prefect._internal.compatibility.async_dispatch:is_in_async_context": ["isasync"],
    "prefect.task_engine:BaseTaskRunEngine.log_finished_message": ["Finished in state"],
    "prefect.task_engine:AsyncTaskRunEngine.handle_success": ["write_on_commit"],
    "prefect.flow_engine:AsyncFlowRunEngine.call_hooks": ["is_cancelling()", "on_running_hooks"],
    "prefect.flow_engine:AsyncFlowRunEngine._engine_owns_cancellation_handling": ["_started_with_in_process_parent"],
    "prefect.flow_engine:AsyncFlowRunEngine._build_heartbeat_event_template": ["return resource, related"],
    "prefect.flow_engine:AsyncFlowRunEngine.handle_success": ["raise_if_flow_run_suspension_requested"],
    "prefect.context:FlowRunContext": ["flow_run_suspension_request", "result_store"],
    "prefect._flow_run_suspension:FlowRunSuspensionRequest": ["def mark_requested", "def is_requested"],
    "prefect.events.worker:EventsWorker.drain_all": [],
    "prefect.logging.handlers:APILogWorker.drain_all": [],
}
INTERNAL = (
    "aiosqlite", "prefect._", "prefect.server", "prefect.utilities.engine", "prefect.flow_engine",
    "prefect.task_engine", "prefect.events.worker", "prefect.logging.handlers",
)  # fmt: skip


@pytest.mark.parametrize("name", LEANED_ON)
def test_it_is_still_there(name):
    found = resolve_name(name)
    assert [words for words in LEANED_ON[name] if words not in inspect.getsource(found)] == []


def test_no_other_module_imports_internals():
    def imports(path):
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                yield from (prefix + alias.name for alias in node.names)

    users = {path.parent.name for path in FLOWS.rglob("*.py") if any(n.startswith(INTERNAL) for n in imports(path))}
    assert users == {"internals"}
