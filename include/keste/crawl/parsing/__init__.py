"""From a web page to an article's fields."""
