"""Measure the tokens that the graph saves over grep, in the base and in the head."""
