"""The assets that join Keste's DAGs."""

from airflow.sdk import Asset

ARTICLES = Asset("keste_articles")
FACTS = Asset("keste_facts")
DATASETS = Asset("keste_datasets")
