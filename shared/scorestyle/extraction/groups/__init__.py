"""The groups of arrays, a module each; the registry finds its ``GROUP``."""
