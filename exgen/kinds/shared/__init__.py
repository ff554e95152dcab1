"""Steps, data models and drawing that several kinds share."""
