"""Renders decks, scenes and performances from a seed."""
