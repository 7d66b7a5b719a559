"""Continuous speech: an acoustic model, a language model and a decoder put together, and scored."""
