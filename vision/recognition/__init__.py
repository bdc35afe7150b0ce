"""From pixels to the cards in view."""
