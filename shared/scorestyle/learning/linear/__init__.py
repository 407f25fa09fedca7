"""The default recipe's model: a linear least-squares SVM over patterns and measures."""
