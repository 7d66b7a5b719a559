"""Transcripts and timed annotations that lie beside recordings."""
