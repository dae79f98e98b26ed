"""What users bring to be graded."""
