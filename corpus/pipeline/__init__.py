"""The steps of a build, and the workers that run their batches."""
