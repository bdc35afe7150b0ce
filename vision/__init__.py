"""Everything that runs during a show. ``pipeline`` wires the rooms together."""
