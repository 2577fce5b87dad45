"""The rules of the `karmada` preset: it decides as karmada-scheduler v1.20 does."""
