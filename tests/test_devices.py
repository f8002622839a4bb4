"""The GPU path, on SwiftShader: a real Vulkan driver that computes on the CPU."""

import json
import os
import shutil
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from localhyde.cores import quota
from localhyde.inference.batching import BatchedNetwork, batches
from localhyde.inference.gpus import Gpu, candidates
from localhyde.inference.installed import GPU_GRAPH, MANIFEST, installed
from localhyde.inference.loading import load_tokenizer
from localhyde.inference.network import PROBE, cpu_session
from tests.conftest import ENCODER, RERANKER, WEBGPU, cli, write_files

DRIVER = os.environ.get("VK_DRIVER_FILES") or "/usr/lib/chromium/vk_swiftshader_icd.json"
SWIFTSHADER = {**WEBGPU, "VK_DRIVER_FILES": DRIVER, "ORT_WEBGPU_EP_ALLOW_SOFTWARE_ADAPTER": "1"}
NO_DRIVER = {
    **WEBGPU,
    "VK_DRIVER_FILES": os.devnull,
    "ORT_WEBGPU_EP_ALLOW_SOFTWARE_ADAPTER": "",
    "CUDA_VISIBLE_DEVICES": "",
}
FILES = {"lease.txt": "The tenant may leave after giving notice.", "menu.txt": "Soup is served at noon."}
needs_swiftshader = pytest.mark.skipif(not Path(DRIVER).is_file(), reason="needs Debian's chromium-common")


@pytest.fixture
def folder(tmp_path):
    write_files(tmp_path / "folder", FILES)
    return tmp_path / "folder"


def search(folder, device, env, *more):
    return cli("search", "when is lunch", folder, "--json", "--device", device, *more, env=env)


@given(st.lists(st.integers(1, 512)), st.integers(1, 5000))
def test_batches_hold_every_text_once_and_keep_to_their_budget(lengths, budget):
    found = list(batches(lengths, budget))
    assert sorted(place for batch in found for place in batch) == list(range(len(lengths)))
    for batch in found:
        assert lengths[batch[0]] == max(lengths[place] for place in batch)
        assert len(batch) == 1 or len(batch) * lengths[batch[0]] <= budget


@pytest.mark.parametrize("name", [ENCODER, RERANKER])
def test_the_gpu_graph_equals_fp32_whatever_the_padding(models, name):
    model = installed(name)
    network = BatchedNetwork(model.path(GPU_GRAPH), load_tokenizer(model), 256, Gpu("", cpu_session, 4096))
    texts = [("a", "b"), PROBE, ("more " * 9, PROBE[1]), ("x", "word " * 900)]
    assert network.run(texts)[1] == pytest.approx(model.probe, abs=0.005)
    assert network.run(texts) == pytest.approx(
        np.concatenate([network.run([each]) for each in texts]), abs=1e-4
    )


@needs_swiftshader
def test_an_index_built_on_one_device_is_searched_on_the_other(models, folder):
    built = cli("index", folder, "--device", "auto", env=SWIFTSHADER)
    assert f"{ENCODER} runs on the GPU (WebGPU)" in built.stderr
    runs = [search(folder, device, SWIFTSHADER, "--mode", "dense") for device in ("gpu", "cpu")]
    assert "runs on the CPU" in runs[1].stderr
    gpu, cpu = ({Path(h["path"]).name: h["score"] for h in json.loads(run.stdout)["hits"]} for run in runs)
    assert list(gpu) == ["menu.txt", "lease.txt"]
    assert gpu == pytest.approx(cpu, abs=0.03)

    whole = search(folder, "gpu", SWIFTSHADER, "--strategy", "none")
    assert f"{RERANKER} runs on the GPU (WebGPU)" in whole.stderr
    assert json.loads(whole.stdout)["hits"][0]["ranks"]["reranker"] == 1


def assert_gpu_fails_and_auto_says_why(folder, env, cause):
    refused, fallen = (search(folder, device, env, "--mode", "dense") for device in ("gpu", "auto"))
    assert (refused.returncode, refused.stdout) == (2, "")
    assert cause in refused.stderr
    assert json.loads(fallen.stdout)["hits"]
    assert "runs on the CPU" in fallen.stderr
    assert cause in fallen.stderr


@pytest.mark.skipif(bool(candidates()), reason="a GPU runtime is installed")
def test_without_a_runtime_gpu_fails_and_auto_is_quiet(models, folder):
    refused = search(folder, "gpu", {})
    assert (refused.returncode, "`webgpu`" in refused.stderr) == (2, True)
    assert cli("search", "lunch", folder, "--mode", "dense", env={"LOCALHYDE_DEVICE": ""}).stderr == ""


def test_without_a_card(models, folder):
    assert_gpu_fails_and_auto_says_why(folder, NO_DRIVER, "WebGPU")


def test_a_model_of_an_earlier_release_works_on_the_cpu_and_says_how_to_get_further(own_models, folder):
    path = own_models / ENCODER / MANIFEST
    manifest = json.loads(path.read_bytes())
    del manifest["checksums"][GPU_GRAPH]
    path.write_text(json.dumps(manifest))
    assert_gpu_fails_and_auto_says_why(folder, SWIFTSHADER, f"localhyde models fetch {ENCODER}")


@needs_swiftshader
def test_a_device_that_computes_wrong_numbers_is_not_used(own_models, prepared_models, folder):
    path = own_models / ENCODER / MANIFEST
    manifest = json.loads(path.read_bytes())
    manifest["checksums"][GPU_GRAPH] = installed_checksum(prepared_models / RERANKER)
    shutil.copyfile(prepared_models / RERANKER / GPU_GRAPH, own_models / ENCODER / GPU_GRAPH)
    path.write_text(json.dumps(manifest))
    assert_gpu_fails_and_auto_says_why(folder, SWIFTSHADER, "probe comes out wrong")


def installed_checksum(folder):
    return json.loads((folder / MANIFEST).read_bytes())["checksums"][GPU_GRAPH]


def test_an_unknown_device_is_named(folder):
    done = cli("index", folder, env={"LOCALHYDE_DEVICE": "tpu"})
    assert (done.returncode, "no device 'tpu'" in done.stderr) == (2, True)


@pytest.mark.parametrize(
    ("groups", "files", "cores"),
    [
        ("0::/a/b", {"a/b/cpu.max": "max 100000", "a/cpu.max": "250000 100000"}, 3),
        ("0::/", {"cpu.max": "50000 100000"}, 1),
        ("4:cpu,cpuacct:/docker/x", {"cpu/cpu.cfs_quota_us": "200000", "cpu/cpu.cfs_period_us": "100000"}, 2),
        ("4:cpu:/", {"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100000"}, float("inf")),
    ],
)
def test_a_containers_quota_limits_the_threads(tmp_path, groups, files, cores):
    write_files(tmp_path, {"proc/self/cgroup": groups, **{f"sys/fs/cgroup/{n}": t for n, t in files.items()}})
    assert quota(tmp_path) == cores
