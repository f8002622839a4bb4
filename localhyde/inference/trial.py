"""Runs the compiled libraries, or the model that is named, once. `doctor` starts it as a process."""

import sys
from importlib import import_module

from localhyde.errors import LocalhydeError
from localhyde.inference import devices, loading
from localhyde.inference.installed import installed
from localhyde.inference.prompt import Prompt, Sampling


def _try_libraries() -> None:
    import_module("onnxruntime")
    import_module("localhyde.inference.llama").start_backend()
    graph = import_module("hnswlib").Index("ip", 64)
    graph.init_index(2)
    graph.add_items([[1.0] * 64, [0.5] * 64])


def _try_model(name: str) -> None:
    model = installed(name)
    if model.card.role == "writer":
        list(loading.load_writer(model).write(Prompt("Say hello.", ""), Sampling(1, 2, 0)))
    else:  # Loading checks the probe.
        (loading.load_encoder if model.card.role == "encoder" else loading.load_reranker)(model)
    print(*devices.placements())


if __name__ == "__main__":
    try:
        _try_model(sys.argv[1]) if sys.argv[1:] else _try_libraries()
    except LocalhydeError as error:
        print(error)
        sys.exit(1)
    except (ImportError, OSError, RuntimeError) as error:
        print(f"A library cannot be loaded ({error}). Install localhyde again.")
        sys.exit(1)
