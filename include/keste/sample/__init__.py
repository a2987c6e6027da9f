"""Forty fictional, model-labelled articles, for trying Keste out."""

from pathlib import Path

PATH = Path(__file__).parent / "articles.jsonl"
SOURCE = "demo"
