"""The judge's state machine: what to ask, what to show, and the verdicts."""
