"""The domains that ship with switch-tasks, written against its public names only."""
