"""Cards, conventions, decoding, encoding and trump rounds. Standard library only."""
