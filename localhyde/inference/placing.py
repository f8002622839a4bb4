"""Loading a model's network on the wanted device, once it has shown that it computes right there."""

import numpy as np

from localhyde.errors import DeviceError, ModelError
from localhyde.inference import devices, gpus
from localhyde.inference.batching import BatchedNetwork
from localhyde.inference.installed import GPU_GRAPH, GRAPH, Model, how_to_get
from localhyde.inference.network import PROBE, Floats, Network, cpu_session
from localhyde.inference.tokenizer import Tokenizer

_INT8_TOLERANCE = 0.2
_FLOAT_TOLERANCE = 0.02


def _reproduces(model: Model, output: Floats, tolerance: float) -> bool:
    """A faulty kernel returns wrong numbers and no error."""
    return bool(
        np.linalg.norm(output - model.probe) <= tolerance * max(float(np.linalg.norm(model.probe)), 1)
    )


def network_of(model: Model, tokenizer: Tokenizer) -> Network:
    wanted, obstacles = devices.wanted(), []
    for gpu in gpus.candidates() if wanted != "cpu" else ():
        try:
            network = _on_gpu(model, tokenizer, gpu)
        except DeviceError as error:
            obstacles.append(str(error))
        else:
            devices.place(devices.Placement(model.name, gpu.name))
            return network
    if wanted == "gpu":
        causes = " ".join(obstacles) or f"No GPU runtime is installed. {gpus.INSTALL}"
        raise DeviceError(f"{model.name} cannot run on a GPU. {causes}")
    network = Network(cpu_session(model.path(GRAPH)), tokenizer, model.card.window)
    if not _reproduces(model, network.run([PROBE])[0], _INT8_TOLERANCE):
        raise ModelError(
            f"The model {model.name} computes wrong results on this machine. "
            f"Delete {model.folder} and run {how_to_get(model.name)} here."
        )
    devices.place(devices.Placement(model.name, devices.CPU, " ".join(obstacles)))
    return network


def _on_gpu(model: Model, tokenizer: Tokenizer, gpu: gpus.Gpu) -> Network:
    if GPU_GRAPH not in model.checksums:
        raise DeviceError(f"It was prepared for the CPU only. Run {how_to_get(model.name)}.")
    graph = model.path(GPU_GRAPH)
    try:
        network = BatchedNetwork(graph, tokenizer, model.card.window, gpu)
    except DeviceError:
        raise
    except Exception as error:  # onnxruntime's errors share no other base.
        cause = " ".join(str(error).split())[:300]
        raise DeviceError(f"onnxruntime cannot start {gpu.name} ({cause}). Check the driver.") from error
    # Beside a longer text, the probe is padded, so that the mask is checked too.
    if not _reproduces(model, network.run([PROBE, (PROBE[1], PROBE[1])])[0], _FLOAT_TOLERANCE):
        raise DeviceError(f"Its probe comes out wrong on {gpu.name}. Update the driver.")
    return network
