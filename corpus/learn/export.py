"""A trained network as one ONNX file."""

import json
import logging
import warnings
from pathlib import Path

import torch

from corpus.files import replacing
from corpus.learn.classifier import NetworkClassifier
from corpus.learn.extra import needing_the_extra
from corpus.learn.runs import open_run
from schemas.errors import AswatError


def export_onnx(run: str | Path, to: str | Path | None = None) -> Path:
    """From `windows` (window, frame, feature) to `logits`. The file's metadata says how to make and read them."""
    opened = open_run(run)
    record = opened.record
    if record.experiment.acoustic or not isinstance(model := opened.models[0], NetworkClassifier):
        raise AswatError(f"only networks that classify export to ONNX, and {record.experiment.name} is not one")
    path = Path(to) if to else opened.folder / "model.onnx"
    if path.suffix != ".onnx":
        raise AswatError(f"{path} must end in .onnx")
    example = torch.zeros(2, record.window_frames, record.experiment.features.width)
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore"), needing_the_extra():
        program = torch.onnx.export(
            model.network.cpu().eval(),
            (example,),
            input_names=["windows"],
            output_names=["logits"],
            dynamic_shapes=({0: "window"},),
            dynamo=True,
            verbose=False,
        )
    assert program
    program.model.metadata_props.update(
        classes=json.dumps(record.classes, ensure_ascii=False),
        features=record.experiment.features.model_dump_json(),
        audio=record.audio.model_dump_json(),
    )
    for node in program.model.graph.all_nodes():
        node.metadata_props.clear()  # stack traces, with the paths of this computer
    with replacing(path) as scratch:
        program.save(scratch, external_data=False)
    return path
