"""Analyses that several families share. ``Texture.view`` computes each once per score."""
