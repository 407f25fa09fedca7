"""The parts from which the recipes of the two published studies are built."""
