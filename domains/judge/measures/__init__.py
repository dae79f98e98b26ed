"""What code can settle about an answer: counts, exact words, numbers."""
