"""What the data looks like: recipes, records, Arrow tables and the release manifest."""
