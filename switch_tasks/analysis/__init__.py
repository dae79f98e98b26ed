"""What runs tell: comparisons, stability and estimates."""
