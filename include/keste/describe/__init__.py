"""Describe a table in sentences that are checked against it."""
