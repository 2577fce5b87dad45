"""The fleet as columns, and the ledger of what is placed on it."""
