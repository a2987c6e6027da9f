"""Users' files: reading articles and tables, and writing results."""
