"""The reveal in place: the hidden card's face, drawn on the real face-down card."""

from collections.abc import Sequence

import cv2
import numpy as np

from fifthcard.vision.drawing.lighting import light_on
from fifthcard.vision.drawing.sprites import Placed
from fifthcard.vision.drawing.turning import TURN, draw_flat, draw_turning, laid_flat
from fifthcard.vision.media.arrays import Floats, Image, project
from fifthcard.vision.recognition.edges import fitted_like
from fifthcard.vision.recognition.occlusion import Appearance, fingers_on, reaching_in, without_fingers
from fifthcard.vision.recognition.patches import PATCH, PatchShape, upright
from fifthcard.vision.recognition.planar import PlanarTracker
from fifthcard.vision.recognition.sightings import SeenCard, View

_DETAIL = 1.25  # Pixels of the drawn face to one of the picture.
_SHUTTER = 0.35  # The share of a frame's time for which a camera is taken to expose.
_HIDDEN = 0.85  # The share of the back that is covered when it is no longer taken to be there.
_STILL_THERE = 0.7  # The likeness of what shows of a back that the tracker has lost, if it has not moved.
_SAME_CARD = 0.45  # Card heights between centres.
_MISLAID = 2.5  # Seconds for which a back that was lost may turn up again.
_GLANCE, _NOISE = PatchShape(42, 60, 3), 10  # Enough to tell that nothing has changed, within so many grey levels.
_TABLE = PatchShape(42, 60, 5)


def _aligned(quad: Floats, reference: Floats) -> Floats:
    return quad if (quad[3] - quad[0]) @ (reference[3] - reference[0]) > 0 else np.roll(quad, 2, 0)


class InPlace:
    """One back, from the frame in which it was chosen.

    Args:
        back: One of ``view.backs``.
    """

    def __init__(self, pixels: Image, time: float, view: View, back: SeenCard) -> None:
        self._others = [other for other in view.backs if other.distance(back) > _SAME_CARD]
        back = fitted_like(pixels, back, view.cards)
        quad = upright(np.array(back.quad))
        self._back, self._mirrored = back.moved_to(quad.tolist()), view.mirrored
        self._light = light_on(pixels, self._back, view.cards)
        template = PATCH.cut(pixels, quad)
        near = [np.array(card.quad) for card in view.cards if card.whole and card.distance(back) < 1]
        inwards = np.linalg.inv(PATCH.onto(quad))
        self._fingers = fingers_on(template, self._light.white, [project(inwards, other) for other in near])
        PATCH.card(template)[:] = without_fingers(PATCH.card(template), self._fingers)
        self._bare, self._tracker = Appearance(PATCH.card(template)), PlanarTracker(template, quad)
        self._seen_at, self._covered = time, np.zeros_like(self._fingers)
        self._face: Image = template
        self._underside: Image = template
        self._table: Image = template
        self._glance: Image = template
        self._drawn: tuple[Image, Image] | None = None
        self._placed: Placed | None = None
        self._turned_at = time

    @property
    def quad(self) -> Floats:
        return self._tracker.quad

    def turn_into(self, pixels: Image, face: Image, time: float) -> None:
        """Begin the turn. ``face`` is BGRA."""
        self._turned_at, self._drawn = time, None
        self._face = self._light.cast_on(cv2.flip(face, 1) if self._mirrored else face, _DETAIL * self._back.height)
        whole = PatchShape(*self._face.shape[1::-1]).cut(pixels, self.quad)
        self._underside = cv2.merge([without_fingers(whole, self._fingers), self._face[..., 3]])
        self._table = _table_under(pixels, self.quad)

    def draw(self, pixels: Image, time: float, view: View) -> None:
        """Once the back has been gone for a while, any that comes is another card, such as the next trick's."""
        if self._drawn is None and time - self._seen_at > _MISLAID:
            return
        progress = (time - self._turned_at) / TURN
        if not self._looks_the_same(pixels):
            self._drawn, self._placed = self._fit(pixels, view), None
            self._glance = _GLANCE.cut(pixels, self.quad)
        if self._drawn is None:
            return
        self._seen_at, (face, uncovered) = time, self._drawn
        if progress < 1:
            self._draw_turn(pixels, face, progress)
            return
        smear = _SHUTTER * complex(*self._tracker.motion.mean(0))
        self._placed = self._placed or laid_flat(pixels, uncovered, self.quad, smear=smear)
        if self._placed:
            self._placed.stamp(pixels)

    def _looks_the_same(self, pixels: Image) -> bool:
        if self._drawn is None or self._tracker.motion.any():
            return False
        now, then = (cv2.blur(glance, (2, 2)) for glance in (_GLANCE.cut(pixels, self.quad), self._glance))
        return bool(cv2.absdiff(now, then).max() < _NOISE)

    def _fit(self, pixels: Image, view: View) -> tuple[Image, Image] | None:
        """The face in this frame's light: whole, and without what is covered. None if the back is not there."""
        found = self._find(pixels, view)
        now = Appearance(PATCH.card(PATCH.cut(pixels, self.quad)))
        other, overall, local = now.against(self._bare, self._covered)
        covered = reaching_in(other)
        if cv2.mean(covered)[0] > 255 * _HIDDEN or not (found or now.likeness(self._bare, covered) > _STILL_THERE):
            return None
        self._covered = covered
        shade = np.exp(cv2.blur(np.where((covered > 0) | other, 0, np.minimum(local, 0)), (9, 9)))
        face = self._shaded(shade[..., None] * np.exp(overall))
        if not covered.any():
            return face, face
        clear = cv2.resize(255 - _feathered(covered), face.shape[1::-1])
        return face, cv2.merge([face[..., :3], cv2.multiply(face[..., 3], clear, scale=1 / 255)])

    def _shaded(self, gains: Floats) -> Image:
        """The face in the light of this frame, with the shadows that fall on the back."""
        levels = cv2.cvtColor(cv2.convertScaleAbs(gains, alpha=128), cv2.COLOR_BGR2BGRA)
        levels[..., 3] = 128
        return cv2.multiply(self._face, cv2.resize(levels, self._face.shape[1::-1]), scale=1 / 128)

    def _draw_turn(self, pixels: Image, face: Image, progress: float) -> None:
        before = pixels.copy() if self._covered.any() else None
        draw_flat(pixels, self._table, _TABLE.around(self.quad), min(1, 8 * progress))
        draw_turning(pixels, self._underside, face, self.quad, progress)
        if before is not None:
            shape = PatchShape(face.shape[1], len(face), len(face) * PATCH.margin // PATCH.height)
            mask = cv2.resize(np.pad(_feathered(self._covered), PATCH.margin, "edge"), shape.size)
            draw_flat(pixels, cv2.merge([shape.cut(before, self.quad), mask]), shape.around(self.quad))

    def _find(self, pixels: Image, view: View) -> bool:
        """Follow the back, or else pick it up again where the detector sees it."""
        if self._tracker.follow(pixels, self._covered):
            return True
        guesses = (_aligned(np.array(back.quad), self.quad) for back in self._candidates(view.backs))
        return any(self._tracker.follow(pixels, self._covered, guess) for guess in guesses)

    def _candidates(self, backs: Sequence[SeenCard]) -> list[SeenCard]:
        last = self._back.moved_to(self.quad.tolist())
        near = [back for back in backs if back.distance(last) < _SAME_CARD]
        if near:
            return near
        moved = [back for back in backs if all(back.distance(other) > _SAME_CARD for other in self._others)]
        return moved if len(moved) == 1 else []


def _feathered(covered: Image) -> Image:
    """A little smaller, since a sliver of the back around a finger is more noticeable than a slimmer finger."""
    return cv2.GaussianBlur(cv2.erode(covered, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (5, 5))), (0, 0), 0.9)


def _table_under(pixels: Image, quad: Floats) -> Image:
    """A guess, in BGRA, at what the card lies on."""
    patch = _TABLE.cut(pixels, quad)
    hole = np.zeros(patch.shape[:2], np.uint8)
    hole[_TABLE.margin - 2 : 2 - _TABLE.margin, _TABLE.margin - 2 : 2 - _TABLE.margin] = 255
    usual = np.median(patch[hole == 0], 0)
    unusual = np.abs(patch - usual).max(2) > 40  # Such as the next card, which would bleed in.
    filled = cv2.inpaint(patch, np.maximum(hole, unusual * np.uint8(255)), 3, cv2.INPAINT_TELEA)
    return cv2.merge([filled, hole])
