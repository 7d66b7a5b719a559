"""Finding files, sheets and annotations, and joining them."""
