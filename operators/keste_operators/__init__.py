"""Thin Airflow operators over the Keste library. They import it only when a task runs."""
