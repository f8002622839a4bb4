"""Reads the text in pictures, where the optional OCR packages are installed."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from localhyde.cores import usable_cores
from localhyde.documents.formats import ocr_installed
from localhyde.documents.parts import NeedsRoomError, UnreadableError
from localhyde.turns import give_way

if TYPE_CHECKING:
    from PIL.Image import Image

LONGEST_SIDE = 2000
"""In pixels. It puts an A4 page at 170 dpi, which is enough for footnotes."""
_LEAST_CONFIDENCE = 0.6
_MODELS = {
    "Det": "PP-OCRv6_det_small.onnx",
    "Cls": "ch_ppocr_mobile_v2.0_cls_mobile.onnx",
    "Rec": "PP-OCRv6_rec_small.onnx",
}

has_room = True
"""Whether this process has the memory for the models. Each worker sets it as it starts."""


def require() -> None:
    """Raise unless this process can recognise text."""
    if not ocr_installed():
        raise UnreadableError('a scan or image; to read it, add OCR with: pip install "rapidocr==3.10.*"')
    if not has_room:
        raise NeedsRoomError


def recognise(picture: "Image") -> list[str]:
    """The lines of text in a picture no larger than `LONGEST_SIDE`, from top to bottom."""
    give_way()
    result = _engine()(picture.convert("RGB"))
    found = list(zip(getattr(result, "txts", None) or (), getattr(result, "scores", None) or (), strict=True))
    lines = [text for text, confidence in found if confidence >= _LEAST_CONFIDENCE]
    if len(found) >= 3 and len(lines) < len(found) / 2:
        raise UnreadableError("OCR could not make out the text, which may be in a script it does not know")
    return lines


@cache
def _engine() -> Callable[["Image"], Any]:
    import rapidocr

    # Given no path, rapidocr would download a model that it finds missing or changed.
    models = Path(rapidocr.__file__).parent / "models"
    settings = {
        "Global.text_score": 0.0,
        "Det.limit_type": "max",
        "Rec.rec_batch_num": 1,  # A batch of lines is padded to its longest, and overflows the CPU's cache.
        "EngineConfig.onnxruntime.intra_op_num_threads": min(usable_cores(), 4),
        **{f"{stage}.model_path": str(models / name) for stage, name in _MODELS.items()},
    }
    engine: Callable[[Image], Any] = rapidocr.RapidOCR(params=settings)
    return engine
