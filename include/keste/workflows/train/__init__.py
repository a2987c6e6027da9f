"""Retrain a model: check the data and the device, train, evaluate against the serving model, and promote."""
