"""Finding a recipe, reading its YAML, and saying what is wrong with it."""
