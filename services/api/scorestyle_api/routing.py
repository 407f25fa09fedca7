"""Declaring routes."""

from apiflask import APIBlueprint as Blueprint
from apiflask import HTTPError

__all__ = ["Blueprint", "HTTPError"]
