import numpy as np
import PIL.Image
import pytest

from fifthcard.core.errors import MediaError
from fifthcard.vision.media import pictures
from fifthcard.vision.media.pictures import load_picture, load_reduced, save_picture
from support import photo

PIXELS = photo("7H 8S", (320, 180))
PICTURE = PIL.Image.fromarray(PIXELS[..., ::-1])


def difference(pixels, expected=PIXELS):
    return np.abs(pixels.astype(int) - expected).mean()


@pytest.mark.parametrize("name", ["é 卡.jpg", "a.PNG", "a.heic", "a.webp", "a.tif", "a.bmp"])
def test_formats_and_names(tmp_path, name):
    save_picture(tmp_path / name, PIXELS)
    assert difference(load_picture(tmp_path / name)) < 4


@pytest.mark.parametrize(("orientation", "degrees"), [(3, 180), (6, 90), (8, 270)])
def test_exif_rotation_is_undone(tmp_path, orientation, degrees):
    exif = PIL.Image.Exif()
    exif[0x0112] = orientation
    PICTURE.rotate(degrees, expand=True).save(tmp_path / "a.jpg", exif=exif, quality=95)
    assert difference(load_picture(tmp_path / "a.jpg")) < 4


@pytest.mark.parametrize("mode", ["L", "LA", "I;16", "RGBA", "CMYK"])
def test_colour_modes(tmp_path, mode):
    grey = np.asarray(PICTURE.convert("L"))
    (PIL.Image.fromarray(grey.astype(np.uint16) * 257) if mode == "I;16" else PICTURE.convert(mode)).save(
        tmp_path / "a.tif"
    )
    assert (
        difference(load_picture(tmp_path / "a.tif"), PIXELS if len(mode) == 4 and mode != "I;16" else grey[..., None])
        < 2
    )


def test_a_large_jpeg_is_decoded_small(tmp_path):
    PICTURE.resize((3200, 1800)).save(tmp_path / "a.jpg")
    pixels, scale = load_reduced(tmp_path / "a.jpg", 700)
    assert (pixels.shape, scale) == ((450, 800, 3), 4)


def test_refusals(tmp_path, monkeypatch):
    save_picture(tmp_path / "whole.jpg", PIXELS)
    whole = (tmp_path / "whole.jpg").read_bytes()
    for content, cause in [(b"", "empty"), (b"hello", "not a picture"), (whole[:2000], "damaged")]:
        (tmp_path / "a.jpg").write_bytes(content)
        with pytest.raises(MediaError, match=cause):
            load_picture(tmp_path / "a.jpg")
    monkeypatch.setattr(pictures, "MAX_PIXELS", 1000)
    with pytest.raises(MediaError, match="too large"):
        load_picture(tmp_path / "whole.jpg")
