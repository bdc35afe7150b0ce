"""Frames to cards to tracks to a trick to an overlay, and the scoring of all that."""
