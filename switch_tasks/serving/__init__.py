"""Any decider behind the System One API. `switch-tasks serve` and the testing server are both made of this."""

PORT = 8642
QUEUE = 128
KEY_VARIABLE = "SWITCH_TASKS_SERVE_KEY"
