"""Data only: corpus recipes, experiments, dialects, lexicons and the demo sample."""

from pathlib import Path

ROOT = Path(__file__).parent
