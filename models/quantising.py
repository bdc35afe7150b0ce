"""Turns an exported network into 8-bit integers, which run about 1.6 times as fast."""

import logging
import os
import tempfile
from collections.abc import Iterable
from pathlib import Path

import onnx

from fifthcard.vision.media.arrays import Image

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # Read once, as the runtime loads.
from onnxruntime import quantization


class _Feed:
    def __init__(self, name: str, batches: Iterable[Image]) -> None:
        self._batches = ({name: batch} for batch in batches)

    def get_next(self) -> dict[str, Image] | None:
        return next(self._batches, None)


def quantised(model: onnx.ModelProto, batches: Iterable[Image], keep: list[str]) -> onnx.ModelProto:
    """Quantise all nodes but those named in ``keep``, with value ranges measured on these input batches."""
    logging.disable(logging.WARNING)
    try:
        with tempfile.TemporaryDirectory() as folder:
            quantization.quantize_static(
                model,
                Path(folder, "model.onnx"),
                _Feed(model.graph.input[0].name, batches),
                per_channel=True,
                reduce_range=True,  # 7-bit weights cannot overflow on CPUs without VNNI, so that all CPUs agree.
                activation_type=quantization.QuantType.QUInt8,
                nodes_to_exclude=keep,
                extra_options={"CalibMovingAverage": True, "CalibMovingAverageConstant": 0.1},
            )
            return onnx.load(Path(folder, "model.onnx"))
    finally:
        logging.disable(logging.NOTSET)


def taking_bytes(model: onnx.ModelProto) -> onnx.ModelProto:
    """Make a quantised network for planes of 0 to 1 take pixels (n, height, width, 3) of uint8 as they are."""
    name = model.graph.input[0].name
    first = next(node for node in model.graph.node if name in node.input)
    first.CopyFrom(onnx.helper.make_node("Transpose", [name], first.output, perm=[0, 3, 1, 2]))
    shape: list[str | int] = ["count", "height", "width", 3]
    model.graph.input[0].CopyFrom(onnx.helper.make_tensor_value_info(name, onnx.TensorProto.UINT8, shape))
    return model


def dividing_by_rows(model: onnx.ModelProto, width: int) -> onnx.ModelProto:
    """Repeat a reader's mean colour along a row. Dividing by it pixel by pixel takes a quarter of the whole time."""
    at, division = next((at, node) for at, node in enumerate(model.graph.node) if node.op_type == "Div")
    repeat = onnx.helper.make_node("Tile", [division.input[1], "row_repeats"], ["row_of_means"])
    model.graph.initializer.append(
        onnx.helper.make_tensor("row_repeats", onnx.TensorProto.INT64, [4], [1, 1, 1, width])
    )
    division.input[1] = "row_of_means"
    model.graph.node.insert(at, repeat)
    return model
