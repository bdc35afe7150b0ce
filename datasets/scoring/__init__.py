"""Scores the product on photos and performances."""
