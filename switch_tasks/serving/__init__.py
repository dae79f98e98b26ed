"""Any decider behind the System One API. `switch-tasks serve` and the testing server are both made of this."""

QUEUE = 128
