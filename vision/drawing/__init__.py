"""Card faces, sprites and the overlay."""
