"""Fitting a judge's threshold and probabilities to a run's labels."""
