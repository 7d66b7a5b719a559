"""The page on which a person listens to flagged clips and draft transcripts, and corrects them."""
