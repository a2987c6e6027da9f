"""The quality gates, as Great Expectations suites."""
