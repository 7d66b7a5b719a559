"""The figures of docs/transcription.md."""
