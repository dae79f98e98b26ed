"""One module for each command. All are imported for `--help`, so none imports anything slow at its top."""
