"""Trains the tagger that turns instructions into clauses and roles. See models/tagger.md."""
