"""Filters: which clusters a binding may use. With no args, each decides as Karmada's of the same name."""
