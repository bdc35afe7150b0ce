"""What light and a cheap camera do to a picture."""

import cv2
import numpy as np

from fifthcard.datasets.rendering.chance import Rng, log_uniform, pick, smooth_noise
from fifthcard.vision.media.arrays import Image, motion_blur


def _light(rng: Rng, pixels: Image, harshness: float) -> Image:
    """Uneven, coloured light with shadows, glare and haze; float32 out."""
    height, width = pixels.shape[:2]
    light = np.exp(smooth_noise(rng, width, height, 3) * rng.uniform(0, 0.22))
    if rng.random() < 0.2 * harshness:
        edge = smooth_noise(rng, width, height, 3) * log_uniform(rng, 2, 30)
        light *= 1 - rng.uniform(0.2, 0.6) * np.clip(edge, 0, 1)
    warmth = rng.normal(0.03, 0.09) if rng.random() < 0.8 else rng.uniform(-0.2, 0.42)
    tint = np.exp(np.array([-warmth, rng.normal(0, 0.04), warmth]))
    if rng.random() < 0.08 * harshness:  # A stage lamp.
        tint = pick(rng, [rng.uniform(0.1, 1, 3), rng.choice([0.15, 0.3, 1], 3)])
    exposure = rng.uniform(1.1, 1.6) if rng.random() < 0.13 * harshness else rng.uniform(0.6, 1.1)
    lit: Image = cv2.transform(pixels.astype(np.float32), np.diag(tint / tint.max() * exposure)) * light
    if rng.random() < 0.4:  # A backlit lens or a glossy card veils the blacks.
        veil: float | Image = rng.uniform(0, 0.35 * harshness)
        if rng.random() < 0.4:
            veil = np.clip(smooth_noise(rng, width, height, 4) * 0.35, 0, 0.75 * harshness)
        lit += (230 - lit) * veil
    return np.asarray(lit)


def photograph(rng: Rng, pixels: Image, detail: float, harshness: float = 1.0) -> Image:
    """Light, blur and noise a clean BGR picture.

    Args:
        detail: The size in pixels of what should mostly stay legible: from an index's rank to its suit.
        harshness: From 0 for good conditions to 1 for everything that training should cover.
    """
    height, width = pixels.shape[:2]
    lit, draw = _light(rng, pixels, harshness), rng.random()
    if draw < 0.27:
        lit = motion_blur(lit, min(detail, 45) * rng.uniform(0.1, 0.72) * harshness, rng.uniform(0, 180))
    elif draw < 0.62:
        lit = cv2.GaussianBlur(lit, (0, 0), 0.25 + min(detail, 45) * rng.uniform(0.005, 0.1) * harshness)
    elif draw > 0.97 and harshness > 0.7:  # Past reading, so that the reader learns to doubt.
        lit = motion_blur(lit, min(detail * rng.uniform(0.7, 2), 50), rng.uniform(0, 180))
    elif draw < 0.72 and detail > 9:
        shrink = rng.uniform(7 / detail, 0.8)
        small = cv2.resize(lit, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA)
        lit = cv2.resize(small, (width, height))
    if rng.random() < 0.25:
        lit = cv2.addWeighted(lit, 1.8, cv2.GaussianBlur(lit, (0, 0), rng.uniform(0.8, 2)), -0.8, 0)
    saturation = 0.0 if rng.random() < 0.04 * harshness else rng.uniform(0.55, 1.25)
    lit = cv2.transform(lit, saturation * np.eye(3) + (1 - saturation) * np.array([[0.114, 0.587, 0.299]] * 3))
    noise = log_uniform(rng, 0.5, 6)
    if rng.random() < 0.17 * harshness:
        lit, noise = lit * rng.uniform(0.1, 0.45), rng.uniform(1.5, min(7, 1.5 + detail * 0.4))
    lit = lit + rng.standard_normal((height, width, int(rng.choice([1, 3]))), np.float32) * noise
    curve = 255 * np.linspace(0, 1, 256) ** log_uniform(rng, 0.75, 1.35)
    return cv2.LUT(np.clip(lit, 0, 255).astype(np.uint8), curve.round().astype(np.uint8))
