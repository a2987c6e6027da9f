"""A crawl, step by step: discover, fetch, parse, gate.

A step that meets an outage or a challenge page notes the problem and ends. The steps after it still store what was
fetched, and the verdict then fails the run.
"""
