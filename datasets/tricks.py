"""The label of one trick in a video, real or rendered."""

from dataclasses import dataclass

from fifthcard.core.conventions import Layout


@dataclass(frozen=True)
class Trick:
    """What a human magician in the camera's place would name.

    Attributes:
        still_at: When the four cards are all there, at rest and in order, if that is known.
        may_withhold: Saying why there is no answer is right too.
        corrected: The cards are put right in view, so that a reveal before its own is not judged.
    """

    layout: Layout
    still_at: float | None = None
    may_withhold: bool = False
    corrected: bool = False
