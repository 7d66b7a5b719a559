"""Placing an untimed text in its recording. `alignment.align` does it, from an `outline` and what Whisper heard."""
