"""Language models and the lexicon. Every log probability here is natural, except inside an ARPA file."""
