"""Running cases: a step, the loop, a case, a batch."""
