"""The encoder reader, which chooses an operation and its cells."""
