"""Taking room from running work, by priority or by guarantee."""
