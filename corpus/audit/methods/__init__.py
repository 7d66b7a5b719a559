"""The arithmetic behind the checks. It takes arrays, and knows nothing of releases or findings."""
