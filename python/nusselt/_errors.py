class Error(Exception):
    """What the library raises. A lack of memory is a MemoryError."""


class BadInput(Error, ValueError):
    """A file, a mesh or an option is wrong. The message names the place."""


class CannotWrite(Error, OSError):
    """An output was not written. A file that was there before is untouched."""


class PathUnavailable(Error, RuntimeError):
    """The engine, transport or reduction cannot run on this machine."""


class PathFailed(Error, RuntimeError):
    """It started, and then the driver failed or gave a wrong answer."""


class ReportWarning(UserWarning):
    """One of the warnings in a result's report."""
