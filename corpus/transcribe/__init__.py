"""Speech recognition with Whisper: drafts, the alignment of untimed text, and prompted sessions."""
