# The judge file for a model when --judge names none. The first pattern that matches the model's id wins.
local: embedded
local/*: embedded
"*": jev
