"""The values that every part of Keste exchanges: articles, facts and tables."""
