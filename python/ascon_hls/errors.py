"""The errors that users see."""


class Error(Exception):
    """The base of this package's own errors. The command line shows them as one line."""
