"""Shards, versions, the card, the hub and exports."""
