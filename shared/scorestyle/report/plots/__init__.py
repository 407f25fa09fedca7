"""The report's pictures.

Some hold users' text. In an ``<img>``, an image runs no script, whatever it holds.
"""
