"""What a user would otherwise run: a stock 52-class YOLOv8n, and plain decoding and encoding."""

from pathlib import Path
from typing import Any

import cv2  # Before av, or imshow hangs on Linux.

# isort: split
import av
import numpy as np
from av.video.frame import PictureType
from av.video.reformatter import VideoReformatter

from fifthcard.vision.media.arrays import Image
from fifthcard.vision.media.parallel import CORES
from fifthcard.vision.media.writer import ENCODER_OPTIONS
from fifthcard.vision.recognition.networks import open_session
from fifthcard.vision.recognition.offline import prepare_ultralytics


class Stock:
    """Random weights, which cost the same as trained ones but for finding nothing to post-process. On two cores."""

    def __init__(self, folder: Path) -> None:
        prepare_ultralytics()
        import torch
        from ultralytics import YOLO
        from ultralytics.nn.tasks import DetectionModel

        self.weights = folder.resolve() / "stock.pt"
        torch.save({"model": DetectionModel("yolov8n.yaml", nc=52, verbose=False), "train_args": {}}, self.weights)
        self._session = open_session(
            Path(YOLO(self.weights).export(format="onnx", imgsz=(384, 640), simplify=False)), 2
        )
        self._model = YOLO(self.weights)
        self.predict(np.zeros((720, 1280, 3), np.uint8))
        torch.set_num_threads(2)  # Ultralytics leaves one core free as it loads.

    def predict(self, source: Any) -> int:
        return sum(1 for _ in self._model.predict(source, stream=True, verbose=False, device="cpu"))

    def exported(self, pixels: Image) -> Any:
        """The same network in our runtime on two threads, for a 720p frame, with letterbox and suppression."""
        boxed = cv2.copyMakeBorder(cv2.resize(pixels, (640, 360)), 12, 12, 0, 0, cv2.BORDER_CONSTANT, value=(114,) * 3)
        planes = np.multiply(cv2.split(boxed)[::-1], np.float32(1 / 255), dtype=np.float32)
        output = self._session.run(None, {"images": planes[None]})[0][0]
        scores = output[4:].max(0)
        return cv2.dnn.NMSBoxes(output[:4, scores > 0.25].T.tolist(), scores[scores > 0.25].tolist(), 0.25, 0.7)


def decode(path: Path) -> int:
    """Every frame to BGR; returns their number."""
    with av.open(str(path)) as file:
        decoder, converter = file.streams.video[0].codec_context, VideoReformatter()
        decoder.thread_type, decoder.thread_count = "AUTO", CORES
        return sum(1 for frame in file.decode(video=0) if converter.reformat(frame, format="bgr24").to_ndarray().size)


def transcode(path: Path, target: Path) -> None:
    """Every frame straight back into H.264, with the product's encoder settings."""
    with av.open(str(path)) as file, av.open(str(target), "w") as output:
        video = file.streams.video[0]
        decoder = video.codec_context
        stream = output.add_stream(
            "libx264", video.average_rate, ENCODER_OPTIONS, width=decoder.width, height=decoder.height
        )
        decoder.thread_type = stream.codec_context.thread_type = "AUTO"
        decoder.thread_count = CORES
        stream.codec_context.time_base = video.time_base
        for frame in file.decode(video):
            frame.pict_type = PictureType.NONE
            output.mux(stream.encode(frame))
        output.mux(stream.encode())
