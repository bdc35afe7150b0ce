"""Index glyphs and pips set in whichever of the listed fonts are installed."""

from functools import cache
from typing import cast

import numpy as np
from PIL import ImageFont

from fifthcard.vision.media.arrays import Image, trim

_HEIGHT = 96
INDEX_FONTS = (
    *("RobotoSlab-Regular.otf", "RobotoSlab-Bold.otf", "cmunorm.ttf", "cmunobx.ttf", "cmuntb.ttf", "cmunssdc.ttf"),
    *("lmmonoltcond10-regular.otf", "NimbusMonoPS-Bold.otf", "C059-Roman.otf", "C059-Bold.otf", "P052-Bold.otf"),
    *("URWBookman-Demi.otf", "CharisSIL-Bold.ttf", "DejaVuSerifCondensed.ttf", "DejaVuSerifCondensed-Bold.ttf"),
    *("BerenisADFPro-Bold.otf", "OldStandard-Bold.ttf", "lmromandemi10-regular.otf", "NimbusRoman-Bold.otf"),
    *("NimbusSans-Bold.otf", "NimbusSans-Regular.otf", "NimbusSansNarrow-Bold.otf", "RobotoCondensed-Regular.ttf"),
    *("RobotoCondensed-Bold.ttf", "BebasNeue-Regular.otf", "BebasNeue-Bold.otf", "DejaVuSansCondensed-Bold.ttf"),
    *("URWGothic-Demi.otf", "Comfortaa-Bold.ttf"),
)
PIP_FONTS = ("DejaVuSans.ttf", "FreeSerif.ttf", "STIXGeneral-Regular.otf", "Symbola_hint.ttf", "C059-Roman.otf")


def font_glyph(text: str, font: ImageFont.FreeTypeFont) -> Image:
    """The mask of some text, cut to its ink."""
    bitmap = font.getmask(text)
    mask = np.array(bitmap, np.uint8).reshape(bitmap.size[::-1])
    return trim(mask) if mask.any() else np.zeros((1, 1), np.uint8)


cached_glyph = cache(font_glyph)


@cache
def installed_fonts(names: tuple[str, ...]) -> tuple[ImageFont.FreeTypeFont, ...]:
    """Those of the named fonts that this computer has."""
    fonts = []
    for name in names:
        try:
            fonts.append(ImageFont.truetype(name, _HEIGHT))
        except OSError:
            continue
    return tuple(fonts)


@cache
def index_fonts() -> tuple[ImageFont.FreeTypeFont, ...]:
    """The installed fonts that suit an index, or else Pillow's own."""
    return installed_fonts(INDEX_FONTS) or (cast(ImageFont.FreeTypeFont, ImageFont.load_default(_HEIGHT)),)
