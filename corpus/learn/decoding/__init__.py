"""Searches for the likeliest words, given what an acoustic model heard."""
