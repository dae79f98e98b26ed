"""What all models behind an HTTP API share: who serves them, how they are reached, and what they cost."""
