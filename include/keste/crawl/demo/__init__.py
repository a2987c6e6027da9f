"""A demo newspaper on loopback, built like egemen.kz."""
