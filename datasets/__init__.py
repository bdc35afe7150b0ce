"""Reads labelled sets; renders card faces, scenes and performances."""
