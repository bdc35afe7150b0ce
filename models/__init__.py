"""The networks: definition, training, export, shipped weights and inference."""
