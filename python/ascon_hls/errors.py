"""The errors that users see."""


class Error(Exception):
    """The base of this package's own errors. The command line shows them as one line."""


class InvalidTag(Error):
    """A ciphertext failed authentication. No plaintext is released."""

    def __init__(
        self, message: str = "authentication failed: the data is damaged, or was encrypted with other parameters"
    ) -> None:
        super().__init__(message)


class SetupError(Error):
    """A device cannot be opened: it is missing, in use, or not a core that this package can drive."""


class DeviceError(Error):
    """A transfer failed, or its reply was wrong. The next call recovers the device."""


class DeviceTimeout(DeviceError, TimeoutError):
    """The core did not answer in time."""
