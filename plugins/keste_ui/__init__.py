"""The analysts' pages inside the Airflow UI."""
