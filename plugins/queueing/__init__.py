"""Which bindings enter the queue, and in what order they leave it."""
