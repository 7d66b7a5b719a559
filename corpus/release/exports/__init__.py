"""Writing a release in the layouts that other toolkits read."""
