"""Label stored articles: sample, the three steps of T3, an audit, and a frozen dataset."""
