"""Help for authors: starter specs, `lint`, the JSON Schema and the reference page of kinds."""
