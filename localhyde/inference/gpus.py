"""Finding a GPU that onnxruntime can use: through CUDA, or else through the WebGPU plug-in."""

import io
from collections.abc import Callable
from contextlib import redirect_stdout
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

import onnxruntime

from localhyde.errors import DeviceError

_CUDA = "CUDAExecutionProvider"
_PLUG_IN = "onnxruntime_ep_webgpu"
INSTALL = "Install localhyde with the extra `cuda` for NVIDIA, or `webgpu` for any card."


class Gpu(NamedTuple):
    name: str
    session: Callable[[Path], onnxruntime.InferenceSession]
    batch_tokens: int


def _options() -> onnxruntime.SessionOptions:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = 1, 4
    return options


def _cuda_session(graph: Path) -> onnxruntime.InferenceSession:
    if _CUDA not in onnxruntime.get_available_providers():
        raise DeviceError(
            "The package onnxruntime has overwritten onnxruntime-gpu. "
            "Run `pip install --force-reinstall --no-deps onnxruntime-gpu`."
        )
    with redirect_stdout(io.StringIO()):  # It prints what it cannot load, which would spoil --json.
        onnxruntime.preload_dlls()
        session = onnxruntime.InferenceSession(graph, _options(), providers=[_CUDA], enable_fallback=False)
    if _CUDA not in session.get_providers():
        raise DeviceError("CUDA cannot be started. Check the card and its driver with `nvidia-smi`.")
    return session


@cache
def _webgpu_devices() -> list[onnxruntime.OrtEpDevice]:
    plug_in = import_module(_PLUG_IN)
    onnxruntime.register_execution_provider_library("webgpu", plug_in.get_library_path())
    return [device for device in onnxruntime.get_ep_devices() if device.ep_name == plug_in.get_ep_name()]


def _webgpu_session(graph: Path) -> onnxruntime.InferenceSession:
    if not (found := _webgpu_devices()):
        raise DeviceError("WebGPU finds no graphics card. Install its driver, and on Linux libvulkan1.")
    options = _options()
    options.add_provider_for_devices(found[:1], {})
    session = onnxruntime.InferenceSession(graph, options, enable_fallback=False)
    if found[0].ep_name not in session.get_providers():
        raise DeviceError("WebGPU cannot be started. Check the card's driver.")
    return session


def candidates() -> list[Gpu]:
    """The runtimes that are installed, best first. Whether one works shows only when it is given a graph."""
    found = []
    if any(Path(onnxruntime.__file__).parents[1].glob("onnxruntime_gpu-*.dist-info")):
        found.append(Gpu("the GPU (CUDA)", _cuda_session, 16384))
    if find_spec(_PLUG_IN):
        # The attention scores of a larger batch would pass WebGPU's usual limit of 128 MB a buffer.
        found.append(Gpu("the GPU (WebGPU)", _webgpu_session, 4096))
    if found:
        onnxruntime.set_default_logger_severity(4)  # Failures reach us as exceptions.
    return found
