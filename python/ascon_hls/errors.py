"""The errors that users see."""


class Error(Exception):
    """The base of this package's own errors. The command line shows them as one line."""


class InvalidTag(Error):
    """A ciphertext failed authentication. No plaintext is released."""

    _is_result = False

    def __init__(
        self, message: str = "authentication failed: the data is damaged, or was encrypted with other parameters"
    ) -> None:
        super().__init__(message)

    @classmethod
    def as_result(cls) -> "InvalidTag":
        """One for a list of results, where it is false, so that `if result:` does not take it for a plaintext."""
        failure = cls()
        failure._is_result = True
        return failure

    def __bool__(self) -> bool:
        # Once it is raised it has to be true: concurrent.futures takes a false exception for none.
        return not self._is_result or bool(self.__traceback__ or self.__cause__)


class SetupError(Error):
    """A device cannot be opened: it is missing, in use, or not a core that this package can drive."""


class DeviceError(Error):
    """A transfer failed, or its reply was wrong. The next call recovers the device."""


class DeviceTimeout(DeviceError, TimeoutError):
    """The core did not answer in time."""
