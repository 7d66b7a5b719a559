"""Decoding, voice activity, denoising, loudness and augmentation."""
