"""The families of named features, a module each; the registry finds its ``FAMILY``."""
