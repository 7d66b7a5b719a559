"""Normalisation, numbers, diacritics and phonemes."""
