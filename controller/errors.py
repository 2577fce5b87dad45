"""Failures that are for the user to mend."""


class UserError(Exception):
    """Shown as a message, with exit code 2 and no traceback. Say where, what was found, and what to do."""
