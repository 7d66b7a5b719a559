"""Who speaks: each speaker's name, traits and consent, from every place that gives them."""
