"""From the cards in view to the hidden card. No pixels and no clock."""
