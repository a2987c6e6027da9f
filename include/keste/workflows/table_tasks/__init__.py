"""Evaluating and training what works on tables: the readers, which answer questions, and the describer."""
