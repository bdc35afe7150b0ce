"""The library, as a vision developer would use it."""

import io
import re
import subprocess
import sys

import cv2
import numpy as np
import PIL.Image
import pytest

import fifthcard
from fifthcard import Card, FifthcardError, Magician
from fifthcard.core.cards import join
from support import HIDDEN, ROOT, TRICK, dealing, photo

ROW = photo(TRICK)
PNG = cv2.imencode(".png", ROW)[1].tobytes()
PICTURE_AT = dealing()[0]


def sideways():
    exif = PIL.Image.Exif()
    exif[0x0112] = 6
    PIL.Image.fromarray(np.rot90(ROW[..., ::-1])).save(file := io.BytesIO(), "JPEG", exif=exif)
    return PIL.Image.open(file)


def with_a_bad_exif_block():
    PIL.Image.open(io.BytesIO(PNG)).save(file := io.BytesIO(), "PNG", exif=b"Exif\0\0nonsense")
    return file.getvalue()


@pytest.mark.parametrize(
    "picture",
    [
        PNG,
        PIL.Image.open(io.BytesIO(PNG)),
        sideways(),
        with_a_bad_exif_block(),
        cv2.cvtColor(ROW, cv2.COLOR_BGR2GRAY),
        cv2.cvtColor(ROW, cv2.COLOR_BGR2BGRA),
        ROW[::-1, ::-1][::-1, ::-1],
    ],
    ids=["bytes", "Pillow", "Pillow with EXIF", "bad EXIF", "grey", "BGRA", "a view"],
)
def test_read_takes_any_picture(picture):
    assert str(fifthcard.read(picture).hidden) == HIDDEN


@pytest.mark.parametrize(
    "bad", [b"", b"junk", None, 3, ROW.astype(float), ROW[:0], ROW.transpose(2, 0, 1), [ROW]], ids=type
)
def test_read_refuses_what_is_no_picture(bad):
    with pytest.raises(FifthcardError):
        fifthcard.read(bad)


@pytest.mark.parametrize(
    "bad", [[Card(14, "H"), "2C", "3C", "4C"], [Card(2, "h"), "2C", "3C", "4C"], [1, 2, 3, 4], 7, None]
)
def test_decode_refuses_what_are_no_cards(bad):
    with pytest.raises(FifthcardError):
        fifthcard.decode(bad)


def test_a_reading_has_arrays_and_a_picture():
    reading = fifthcard.read(pixels := cv2.resize(ROW, None, fx=2, fy=2))
    pixels[:] = 0
    assert [fifthcard.DECK[number] for number in reading.classes] == reading.cards
    assert reading.boxes[0] == pytest.approx((245, 310, 571, 770), abs=8)
    assert reading.confidences.shape == (4,) and reading.confidences.min() > 0.9
    assert HIDDEN in join(fifthcard.read(reading._repr_jpeg_()).cards)
    assert fifthcard.read(photo("")).boxes.shape == (0, 4)


def test_the_manual_s_examples_run(tmp_path, monkeypatch, clip, capsys):
    pytest.importorskip("supervision")
    monkeypatch.chdir(tmp_path)
    cv2.imwrite("row.jpg", ROW)
    (tmp_path / "trick.mp4").symlink_to(clip)
    names = {}
    for example in re.findall(r"```python\n(.*?)```", (ROOT / "docs" / "api.md").read_text("utf-8"), re.DOTALL):
        exec(example, names)
    assert capsys.readouterr().out.count("queen of hearts") == 2
    assert len(names["detections"]) == 4 and not np.array_equal(names["annotated"], cv2.imread("row.jpg"))


@pytest.mark.parametrize("timed", [False, True])
def test_watch_takes_frames(timed):
    times = np.arange(40) / 10
    frames = ((1000 + time, PICTURE_AT(time)) for time in times) if timed else map(PICTURE_AT, times)
    (reveal,) = (event for event in fifthcard.watch(frames, rate=10) if event.event == "reveal")
    assert (str(reveal.hidden), reveal.time) == (HIDDEN, pytest.approx(2.8 + 1000 * timed, abs=0.15))


@pytest.mark.parametrize("bad", [None, ROW, [(1, ROW), (0, ROW)], [("soon", ROW)], ["a.jpg"]], ids=type)
def test_watch_refuses_what_are_no_frames(bad):
    with pytest.raises(FifthcardError):
        list(fifthcard.watch(bad))


def test_a_caller_s_own_loop():
    magician, kinds = Magician("acm", on_cue=True, clean=True, rate=10), []
    for number in range(55):
        if number == 35:
            assert np.array_equal(magician.draw(), PICTURE_AT(9))
            magician.send("cue")
        kinds += [event.event for event in magician.see(PICTURE_AT(number / 10))]
        drawn = magician.draw()
    assert kinds[-3:] == ["likely", "reveal", "cue"]
    assert HIDDEN in join(fifthcard.read(drawn).cards)
    assert join(fifthcard.read(PICTURE_AT(9)).cards) == TRICK
    with pytest.raises(FifthcardError, match="not a command"):
        magician.send("abracadabra")


def test_the_host_s_pillow_is_left_alone(tmp_path):
    (tmp_path / "a.png").write_bytes(PNG)
    script = f"""import cv2, numpy, warnings, PIL.Image, fifthcard
PIL.Image.MAX_IMAGE_PIXELS, filters = 1000, list(warnings.filters)
assert fifthcard.read({str(tmp_path / "a.png")!r}).hidden
assert (PIL.Image.MAX_IMAGE_PIXELS, warnings.filters) == (1000, filters)"""
    subprocess.run([sys.executable, "-P", "-c", script], check=True)
