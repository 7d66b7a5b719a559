"""Telling voices apart: speaker encoders, and who speaks when in a recording."""
