"""Rubrics as tables. A grid, whose levels run `across` or `down`, becomes a plain table first. `rows` reads those."""
