"""Whole jobs. The command line, the operators and the pages all call these."""
