"""The one place where picture files become pixels and back."""

import contextlib
import io
import struct
from pathlib import Path
from typing import BinaryIO

import cv2
import numpy as np
import PIL.ExifTags
import PIL.Image
import PIL.ImageOps
import PIL.JpegImagePlugin
from pillow_heif import register_heif_opener

from fifthcard.core.errors import MediaError
from fifthcard.core.files import replacing
from fifthcard.vision.media.arrays import Image

PICTURE_SUFFIXES = frozenset(
    {".jpg", ".jpeg", ".jfif", ".png", ".webp", ".bmp", ".tif", ".tiff", ".heic", ".heif", ".avif", ".gif"}
)
MAX_PIXELS = 210_000_000
_FORMATS = ("JPEG", "PNG", "WEBP", "BMP", "AVIF", "HEIF", "TIFF", "GIF")
_DAMAGE = (OSError, ValueError, SyntaxError, EOFError, RuntimeError, IndexError, TypeError, struct.error)

register_heif_opener()


def is_picture(path: Path) -> bool:
    return path.suffix.lower() in PICTURE_SUFFIXES


def pictures_in(folder: Path) -> list[Path]:
    """The photos in a folder and those below it, by name, without the hidden files that macOS and others leave."""
    found = (path for path in folder.rglob("*") if is_picture(path) and path.is_file())
    if pictures := sorted(path for path in found if not any(p.startswith(".") for p in path.relative_to(folder).parts)):
        return pictures
    raise MediaError(f"{folder} holds no photos")


def _open(file: BinaryIO, name: object) -> PIL.Image.Image:
    """As ``PIL.Image.open``, whose limit of size is below ours and belongs to the program that hosts us."""
    start = file.read(16)
    for kind in _FORMATS:
        if kind not in PIL.Image.OPEN:
            PIL.Image.init()
        reader, accepts = PIL.Image.OPEN[kind]
        if accepts and accepts(start) is True:
            file.seek(0)
            return reader(file, "")
    raise MediaError(f"{name} is {'not a picture' if start else 'empty'}")


def upright_pixels(picture: PIL.Image.Image, alpha: bool = False) -> Image:
    """BGR or, with ``alpha``, BGRA, turned as the picture's EXIF tag says."""
    picture.load()
    with contextlib.suppress(*_DAMAGE):  # In the tags only.
        if picture.getexif().get(PIL.ExifTags.Base.Orientation, 1) != 1:
            picture = PIL.ImageOps.exif_transpose(picture)
    if picture.mode.startswith("I"):  # Pillow clips 16-bit grey instead of scaling it.
        picture = PIL.Image.fromarray((np.asarray(picture) >> 8).astype(np.uint8))
    if picture.has_transparency_data and not alpha:
        picture = PIL.Image.alpha_composite(PIL.Image.new("RGBA", picture.size, "grey"), picture.convert("RGBA"))
    mode, swap = ("RGBA", cv2.COLOR_RGBA2BGRA) if alpha else ("RGB", cv2.COLOR_RGB2BGR)
    return cv2.cvtColor(np.asarray(picture if picture.mode == mode else picture.convert(mode)), swap)


def load_reduced(source: Path | bytes, enough: int | None = None, alpha: bool = False) -> tuple[Image, float]:
    """Load a picture file, or its bytes; see ``upright_pixels``.

    Args:
        enough: A long side that suffices; a far larger JPEG is then decoded at a fraction of its size.

    Returns:
        The pixels, and how many of the file's pixels one of them spans.
    """
    name = source if isinstance(source, Path) else "the data"
    try:
        with source.open("rb") if isinstance(source, Path) else io.BytesIO(source) as file:
            picture = _open(file, name)
            width, height = picture.size
            if width * height > MAX_PIXELS:
                raise PIL.Image.DecompressionBombError
            if enough:
                shrink = enough / max(width, height)
                picture.draft("RGB", (max(1, int(width * shrink)), max(1, int(height * shrink))))
            pixels = upright_pixels(picture, alpha)
        return pixels, max(width, height) / max(pixels.shape[:2])
    except PIL.Image.DecompressionBombError:
        raise MediaError(f"{name} is too large: the limit is {MAX_PIXELS // 10**6} megapixels") from None
    except _DAMAGE as error:
        cause = getattr(error, "strerror", None) or f"the picture is damaged ({str(error).strip()})"
        raise MediaError(f"cannot read {name}: {cause}") from error


def as_bgr(picture: object) -> Image:
    """The pixels of a Pillow image, or of a grey, BGR or BGRA array of uint8. A BGR array is not copied."""
    if isinstance(picture, PIL.Image.Image) and picture.width * picture.height:
        try:
            return upright_pixels(picture)
        except _DAMAGE as error:
            raise MediaError(f"the picture is damaged ({error})") from error
    if isinstance(picture, np.ndarray) and picture.dtype == np.uint8 and picture.size and picture.ndim in (2, 3):
        match picture.shape[2:]:
            case (3,):
                return np.ascontiguousarray(picture)
            case () | (1,):
                return cv2.cvtColor(picture, cv2.COLOR_GRAY2BGR)
            case (4,):
                return cv2.cvtColor(picture, cv2.COLOR_BGRA2BGR)
    raise MediaError("a picture must be a Pillow image, or a uint8 array that is grey, BGR or BGRA, with rows first")


def load_picture(path: Path, alpha: bool = False) -> Image:
    """A picture at its full size; see ``load_reduced``."""
    return load_reduced(path, alpha=alpha)[0]


def format_for(path: Path) -> str:
    """The format that a file name's ending asks for."""
    if not is_picture(path):
        raise MediaError(f"cannot write {path}: the name must end in .jpg, .png or another picture's ending")
    return PIL.Image.registered_extensions()[path.suffix.lower()]


def save_picture(path: Path, pixels: Image) -> None:
    """Write BGR pixels. The file appears, or is replaced, only once it is whole."""
    try:
        # Given a file, Pillow's encoders overlook a short write.
        PIL.Image.fromarray(cv2.cvtColor(pixels, cv2.COLOR_BGR2RGB)).save(
            data := io.BytesIO(), format_for(path), quality=92
        )
        with replacing(path) as unfinished:
            unfinished.write_bytes(data.getbuffer())
    except (OSError, ValueError) as error:
        raise MediaError(f"cannot write {path}: {getattr(error, 'strerror', None) or error}") from error


def jpeg(pixels: Image, quality: int) -> bytes:
    return cv2.imencode(".jpg", pixels, [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()


def jpeg_size(data: bytes) -> tuple[int, int]:
    """Width and height, from the header alone."""
    try:
        return PIL.JpegImagePlugin.JpegImageFile(io.BytesIO(data)).size
    except _DAMAGE:
        raise MediaError("not a JPEG picture") from None


def from_jpeg(data: bytes | Image) -> Image:
    if (pixels := cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_COLOR)) is None:
        raise MediaError("the JPEG picture is damaged")
    return pixels
