"""Weights to 8-bit integers, in the layouts that onnxruntime multiplies."""

import numpy as np

from localhyde.provision.checkpoint import Array

BLOCK = 128
# Without VNNI, x86 adds two products of a byte and a weight in 16 bits. Weights within 64 cannot
# overflow that, so one prepared file computes the same on every CPU.
PORTABLE_RANGE = 64
SMOOTHING = 0.7  # At 0.5, BERT-base agrees with fp32 to a cosine of only 0.97.


def int8(weight: Array, bias: Array, inputs: Array) -> tuple[Array, Array, Array, Array]:
    """Gains for the input's channels, then the integer matrix, its column scales and the bias.

    All of an input shares one scale at run time, so a few loud channels would drown the rest.
    The gains turn them down and the weights make up for it (SmoothQuant, Xiao et al. 2023).
    """
    loudness = np.abs(inputs).max(axis=0)
    loudness = np.maximum(loudness, np.median(loudness))
    gains = (np.abs(weight).max(axis=0) + 1e-8) ** (1 - SMOOTHING) / loudness**SMOOTHING
    scaled = weight / gains
    scales = np.abs(scaled).max(axis=1, keepdims=True) / PORTABLE_RANGE + 1e-12
    numbers = np.round(scaled / scales)
    # Rounding shifts the average output, and mean pooling would keep that shift.
    bias = bias + (scaled - numbers * scales) @ (inputs.mean(axis=0) * gains)
    return gains, numbers.T.astype(np.int8), scales.ravel(), bias


def blocks(weight: Array) -> tuple[Array, Array]:
    """Bytes around 128 with one scale per block of inputs. Slower than `int8`, and nearly exact."""
    padded = np.pad(weight, [(0, 0), (0, -weight.shape[1] % BLOCK)]).reshape(len(weight), -1, BLOCK)
    scales = np.abs(padded).max(axis=2, keepdims=True) / 127 + 1e-12
    return (np.round(padded / scales) + 128).astype(np.uint8), scales.ravel()
