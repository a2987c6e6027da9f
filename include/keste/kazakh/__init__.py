"""The Kazakh language: cleaning, sentences, figures, periods and word forms. Word lists are in `data/`."""
