"""The metadata database and the object store. One code path serves the embedded and the production kinds."""
