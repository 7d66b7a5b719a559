"""Every figure of docs/recognisers.md."""
