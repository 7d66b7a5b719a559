"""What the pretrained models have in common: where their files are kept, and their spectra."""
