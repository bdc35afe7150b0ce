import contextlib
import itertools
import time

import numpy as np
import pytest

from fifthcard.vision.media.frames import Frame
from fifthcard.vision.media.live import Live
from support import HIDDEN, Stream, Watching, dealing


@pytest.mark.slow
def test_a_lost_stream_is_retried_with_the_trick_kept():
    picture_at = dealing()[0]
    with Stream(picture_at) as stream, Watching(stream.url, "--no-window") as run:
        stream.picture_at = lambda t: picture_at(min(t - 2, 1.2))
        while run.wait_for("card")["position"] < 2:
            pass
        stream.up = False
        assert "camera lost" in run.wait_for("hint")["reason"]
        stream.show(picture_at(1.7))
        stream.up = True
        assert run.wait_for("card")["position"] == 3
        time.sleep(0.5)
        stream.show(picture_at(3))
        assert run.wait_for("reveal")["hidden"] == HIDDEN


@pytest.mark.slow
def test_a_lost_source_is_back_only_once_frames_flow_and_the_gap_is_reported():
    def feed():
        for pause in [0.02] * 5 + [1.3] + [1.3] + [0.02] * 99:
            time.sleep(pause)
            yield Frame.of(np.zeros((8, 8, 3), np.uint8))

    with contextlib.closing(Live("camera", feed, patience=30)) as source:
        frames = list(itertools.takewhile(lambda frame: not (frame and frame.time > 0.6), source.frames()))
    assert [lost for lost, _ in itertools.groupby(frame is None for frame in frames)] == [False, True, False]
    (outage,) = (frame.outage for frame in frames if frame and frame.outage)
    assert outage > 2.6
