"""The steps of a build in which a model listens: prompts, alignment, turns and drafts. `steps.listen` runs them."""
