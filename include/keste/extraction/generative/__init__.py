"""The paper's engine: a language model writes Markdown tables, which are voted on, merged and verified."""
