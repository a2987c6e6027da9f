"""The ways to learn of a site's articles. None of them is relied on alone."""
