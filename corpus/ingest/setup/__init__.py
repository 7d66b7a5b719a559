"""`aswat init`: looking a folder over, and writing the recipe and sheets that fit it."""
