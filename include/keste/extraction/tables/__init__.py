"""Stage 7: assemble tables from verified facts."""
