"""Keste's workflows for the scheduler: wiring only."""
