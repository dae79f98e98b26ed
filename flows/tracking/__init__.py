"""What Prefect is told about a batch, and what it tells back."""
