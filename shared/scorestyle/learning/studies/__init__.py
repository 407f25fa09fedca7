"""The parts of the recipes that scikit-learn fits: those of the two studies, and ``named-svm``."""
