"""Stage 7: check cells against their text. It needs no model, and serves any engine and anybody's table."""
