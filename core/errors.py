"""The errors that a user can cause. Each message is one line that names the cause."""

from fifthcard.core.printing import printable


class FifthcardError(Exception):
    """Base of every error that the command line prints as one line."""

    def __str__(self) -> str:
        return printable(super().__str__())


class CardError(FifthcardError):
    """Text that names no card, a repeated card or a wrong number of cards."""


class LayoutError(FifthcardError):
    """Four cards whose order no assistant could have meant."""


class ConventionError(FifthcardError):
    """A setting or a worked example that fits no convention."""


class MediaError(FifthcardError):
    """A picture, video, camera or stream that cannot be read or written."""


class DatasetError(FifthcardError):
    """A labelled set or a folder of art that cannot be read."""


class ModelError(FifthcardError):
    """Weights that cannot be loaded or trained."""
