"""Labelled and rendered material, and scoring on it."""
