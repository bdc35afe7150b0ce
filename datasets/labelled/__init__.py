"""Reads labelled sets of photos and of videos."""
