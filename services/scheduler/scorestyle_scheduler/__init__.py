"""The scheduler service: due crawls, re-extraction and retraining."""
