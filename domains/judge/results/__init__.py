"""What is made of verdicts: reports, labels and agreement."""
