"""`moorage run`: the scheduler, fed by an API server and writing back to it. See docs/internals.md."""
