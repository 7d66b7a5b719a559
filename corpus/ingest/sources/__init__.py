"""From a source's `path` to its files: folders, archives, URLs, and our own copies of those."""
