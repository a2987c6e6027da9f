"""Articles as a corpus: which are usable, and which are the same."""
