"""What runs tell: reports, comparisons, and alerts over nights."""
