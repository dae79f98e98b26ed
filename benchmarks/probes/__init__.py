"""The examples that the embedded model's probes are fitted to."""
