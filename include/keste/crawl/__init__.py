"""Find, fetch and parse a news site's articles. Nothing here touches the store."""
