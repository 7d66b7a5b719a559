"""Speaker metadata, pseudonyms and splits."""
