"""How far a run's verdicts agree with the labels."""
