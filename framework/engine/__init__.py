"""Running cycles: the cache, the queue, and seeing each decision through to its store."""
