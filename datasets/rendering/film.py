"""Films a script: seeded video frames of a performance."""

from collections.abc import Iterator
from dataclasses import replace

import cv2
import numpy as np

from fifthcard.datasets.rendering.actors import VIEW, Actor, Key, Script, pose_of
from fifthcard.datasets.rendering.art import Art
from fifthcard.datasets.rendering.artwork import smudged
from fifthcard.datasets.rendering.canvas import Canvas, centred
from fifthcard.datasets.rendering.chance import Rng, log_uniform, smooth_noise
from fifthcard.datasets.rendering.decks import Deck
from fifthcard.datasets.rendering.others import random_back, random_joker
from fifthcard.datasets.rendering.props import background, finger, hand
from fifthcard.datasets.rendering.scenes import tilt
from fifthcard.vision.drawing.faces import Face
from fifthcard.vision.drawing.house_deck import house_back, house_face
from fifthcard.vision.media.arrays import Floats, Image, motion_blur, placement, project

_SHUTTER = 1 / 120


def _baize(rng: Rng, width: int, height: int) -> Image:
    x, y = np.linspace(-1, 1, width, dtype=np.float32), np.linspace(-1, 1, height, dtype=np.float32)[:, None]
    light = (1 - 0.3 * (x * x + y * y))[..., None] + 0.012 * smooth_noise(rng, width, height, 400)
    return np.asarray(light * (78, 112, 28), np.uint8)


class Film:
    """The set for one script: a deck, a background, hands, light and a camera.

    Args:
        art: None gives the project's own deck on green baize, in good light.
        shake: How far a hand-held camera wanders, in card heights; by default it does so for some seeds.
    """

    def __init__(
        self, script: Script, seed: int, art: Art | None, size: tuple[int, int] = (960, 540), shake: float | None = None
    ) -> None:
        self._script, self._rng = script, np.random.default_rng([4, seed])
        rng, (width, height) = self._rng, size
        self._view = placement(width / 2, height / 2, 0, min(width / VIEW[0], height / VIEW[1]))
        cards = [actor.card for actor in script.actors if actor.card]
        self._gains, self._softness, self._shake = np.eye(3), 0.0, shake or 0.0
        if art is None:
            self._faces = {card: house_face(card, 480) for card in cards}
            self._backdrop, noise = _baize(rng, width, height), 0.0
        else:
            deck = Deck(rng, art, "AJQK", novelty=False)
            self._faces = {card: deck.face(card) for card in cards}
            self._backdrop, noise = background(rng, art, width, height), log_uniform(rng, 0.7, 4)
            self._view = self._view @ tilt(rng, 0.85, 0.2) @ placement(0, 0, rng.normal(0, 2), rng.uniform(0.85, 1))
            self._gains = np.diag(np.exp(np.array([-1, 0, 1]) * rng.normal(0.03, 0.08)) * rng.uniform(0.5, 1))
            self._softness = rng.uniform(0, 1.1) * height / 540
            self._shake = 0.04 * (rng.random() < 0.2) if shake is None else shake
        self._noise = (rng.standard_normal((height + 64, width, 3), np.float32) * noise + 16).clip(0).astype(np.uint8)
        self._back = random_back(rng, art) if art else house_back(480)
        self._joker, self._hand, self._thumb = random_joker(rng, art or Art()), hand(rng, Art()), finger(rng)

    def _face(self, actor: Actor, key: Key) -> Face:
        if actor.card is None or key.facing <= 0:
            return self._back
        face = self._joker if actor.joker else self._faces[actor.card]
        return smudged(face) if key.time < actor.smudged_until else face

    def _draw(self, canvas: Canvas, actor: Actor, key: Key, view: Floats) -> None:
        pose = view @ pose_of(key)
        if actor.is_hand:
            canvas.cover(self._hand, pose @ centred(self._hand), 0.3)
            return
        face = self._face(actor, key)
        if earlier := actor.key_at(key.time - _SHUTTER):
            drift = project(np.linalg.inv(pose_of(key)), np.array([earlier.x, earlier.y])) * len(face.pixels)
            if (length := min(float(np.hypot(*drift)), 60)) > 3:
                face = replace(face, pixels=motion_blur(face.pixels, length, np.degrees(np.arctan2(*drift[::-1]))))
        canvas.lay(face, pose, 0.4)
        if actor.held:
            canvas.cover(self._thumb, pose @ placement(-0.05, 0.58, 12, 0.6) @ centred(self._thumb), 0.3)

    def _shoot(self, poses: list[tuple[Actor, Key]], sway: Floats) -> Image:
        backdrop = self._backdrop
        if self._shake:
            shift = (self._view @ sway @ np.linalg.inv(self._view))[:2]
            backdrop = cv2.warpAffine(backdrop, shift, backdrop.shape[1::-1], borderMode=cv2.BORDER_REFLECT)
        canvas = Canvas(backdrop)
        for actor, key in poses:
            self._draw(canvas, actor, key, self._view @ sway)
        pixels = cv2.transform(canvas.pixels, self._gains)
        return cv2.GaussianBlur(pixels, (0, 0), self._softness) if self._softness > 0.4 else pixels

    def frames(self, rate: float = 30) -> Iterator[tuple[float, Image]]:
        """Each frame's time and BGR pixels."""
        last_state, clean, blurred = None, self._backdrop, False
        for number in range(round(self._script.duration * rate)):
            time = number / rate
            poses = self._script.poses_at(time)
            sway = placement(*self._shake * np.sin(np.array([5.3, 7.1, 3.7]) * time) * (1, 1, 20))
            state = [(actor, key[1:], time < actor.smudged_until) for actor, key in poses]
            moved = state != last_state
            if moved or blurred or self._shake:  # The frame in which a card comes to rest is still blurred.
                clean, last_state, blurred = self._shoot(poses, sway), state, moved
            start = int(self._rng.integers(64))
            yield time, cv2.addWeighted(clean, 1, self._noise[start : start + len(clean)], 1, -16)
