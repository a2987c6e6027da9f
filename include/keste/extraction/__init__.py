"""From an article's text to verified facts and tables."""
