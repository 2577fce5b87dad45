"""`moorage simulate`: runs the scheduler over a snapshot, and says what changed."""
