"""The networks' definitions, training and export, and the shipped weights."""
