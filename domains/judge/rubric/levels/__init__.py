"""The levels of an item. Text (`drafts`) and data (`data`) give drafts, and `scales` turns those into levels."""
