"""Labels: sampling, Text-Tuple-Table, reviewers' corrections, splits and cards."""
