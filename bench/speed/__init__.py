"""`make bench`: handeye's speed and memory, beside its peers'. docs/speed.md has the method."""
