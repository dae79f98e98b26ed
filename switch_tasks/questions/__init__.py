"""What a model is asked, what it is shown, and what it answers."""
