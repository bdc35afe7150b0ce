"""Pictures, recordings, live sources and the video writer."""
