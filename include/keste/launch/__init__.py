"""Start the embedded Airflow, as other processes. Nothing here imports it."""
