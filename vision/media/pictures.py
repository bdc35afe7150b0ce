"""The one place where picture files become pixels and back."""

import io
import struct
import warnings
from pathlib import Path

import cv2
import numpy as np
import PIL.Image
import PIL.ImageOps
import PIL.JpegImagePlugin
from pillow_heif import register_heif_opener

from fifthcard.core.errors import MediaError
from fifthcard.vision.media.arrays import Image

PICTURE_SUFFIXES = frozenset(
    {".jpg", ".jpeg", ".jfif", ".png", ".webp", ".bmp", ".tif", ".tiff", ".heic", ".heif", ".avif", ".gif"}
)
MAX_PIXELS = 210_000_000
_FORMATS = ("JPEG", "PNG", "WEBP", "BMP", "HEIF", "TIFF", "AVIF", "GIF")

register_heif_opener()
PIL.Image.MAX_IMAGE_PIXELS = max(PIL.Image.MAX_IMAGE_PIXELS or MAX_PIXELS, MAX_PIXELS)
warnings.filterwarnings("ignore", module=r"PIL\.")


def is_picture(path: Path) -> bool:
    return path.suffix.lower() in PICTURE_SUFFIXES


def pictures_in(folder: Path) -> list[Path]:
    """The photos in a folder and those below it, by name, without the hidden files that macOS and others leave."""
    found = (path for path in folder.rglob("*") if is_picture(path) and path.is_file())
    if pictures := sorted(path for path in found if not any(p.startswith(".") for p in path.relative_to(folder).parts)):
        return pictures
    raise MediaError(f"{folder} holds no photos")


def load_reduced(path: Path, enough: int | None = None, alpha: bool = False) -> tuple[Image, float]:
    """Load a picture upright, as its EXIF tag says, in BGR or, with ``alpha``, BGRA.

    Args:
        enough: A long side that suffices; a far larger JPEG is then decoded at a fraction of its size.

    Returns:
        The pixels, and how many of the file's pixels one of them spans.
    """
    try:
        with PIL.Image.open(path, formats=_FORMATS) as opened:
            longest = max(opened.size)
            if opened.width * opened.height > MAX_PIXELS:
                raise PIL.Image.DecompressionBombError
            if enough:
                opened.draft(
                    "RGB", (max(1, opened.width * enough // longest), max(1, opened.height * enough // longest))
                )
            PIL.ImageOps.exif_transpose(opened, in_place=True)
            picture: PIL.Image.Image = opened
            if picture.mode.startswith("I"):  # Pillow clips 16-bit grey instead of scaling it.
                picture = PIL.Image.fromarray((np.asarray(picture) >> 8).astype(np.uint8))
            if picture.has_transparency_data and not alpha:
                picture = PIL.Image.alpha_composite(
                    PIL.Image.new("RGBA", picture.size, "grey"), picture.convert("RGBA")
                )
            mode, swap = ("RGBA", cv2.COLOR_RGBA2BGRA) if alpha else ("RGB", cv2.COLOR_RGB2BGR)
            pixels = np.asarray(picture if picture.mode == mode else picture.convert(mode))
            return cv2.cvtColor(pixels, swap), longest / max(picture.size)
    except PIL.Image.DecompressionBombError:
        raise MediaError(f"{path} is too large: the limit is {MAX_PIXELS // 10**6} megapixels") from None
    except PIL.UnidentifiedImageError:
        raise MediaError(f"{path} is {'not a picture' if path.stat().st_size else 'empty'}") from None
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError) as error:
        cause = getattr(error, "strerror", None) or f"the picture is damaged ({str(error).strip()})"
        raise MediaError(f"cannot read {path}: {cause}") from error


def load_picture(path: Path, alpha: bool = False) -> Image:
    """A picture at its full size; see ``load_reduced``."""
    return load_reduced(path, alpha=alpha)[0]


def save_picture(path: Path, pixels: Image) -> None:
    """Write BGR pixels in the format that the file name's ending asks for."""
    try:
        PIL.Image.fromarray(cv2.cvtColor(pixels, cv2.COLOR_BGR2RGB)).save(path, quality=92)
    except (OSError, ValueError) as error:
        raise MediaError(f"cannot write {path}: {getattr(error, 'strerror', None) or error}") from error


def jpeg(pixels: Image, quality: int) -> bytes:
    return cv2.imencode(".jpg", pixels, [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()


def jpeg_size(data: bytes) -> tuple[int, int]:
    """Width and height, from the header alone."""
    try:
        return PIL.JpegImagePlugin.JpegImageFile(io.BytesIO(data)).size
    except (OSError, SyntaxError, ValueError, struct.error):
        raise MediaError("not a JPEG picture") from None


def from_jpeg(data: bytes | Image) -> Image:
    if (pixels := cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_COLOR)) is None:
        raise MediaError("the JPEG picture is damaged")
    return pixels
