"""Checks on a built corpus, its report, and the page on which a person reviews it."""
