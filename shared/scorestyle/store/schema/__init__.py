"""The tables. Users query the views that the migrations lay over them."""

from scorestyle.store.schema import jobs, models, scores
from scorestyle.store.schema.base import metadata

__all__ = ["jobs", "metadata", "models", "scores"]
