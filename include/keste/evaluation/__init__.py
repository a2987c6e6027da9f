"""How good the tables are, and whether that has changed."""
