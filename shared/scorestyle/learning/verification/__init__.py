"""Whether one composer wrote a piece, when the true author may be in no corpus."""
