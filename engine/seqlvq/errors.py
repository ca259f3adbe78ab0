"""The error that seqlvq raises for anything a user can put right."""


class InputError(ValueError):
    """Bad data, settings or files. The message is one line, fit to show to the user."""
