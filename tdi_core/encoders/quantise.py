"""Rewrite an ONNX graph's linear layers in 8-bit integers.

ONNX Runtime's own dynamic quantiser uses one scale for a whole batch. A few huge activations then wreck
SigLIP (cosine 0.71), and a result depends on its neighbours in the batch. Here each token gets its own
scale, after the largest channels have been moved into the weights (SmoothQuant).
"""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import onnx
import onnxruntime
from onnx import helper, numpy_helper

# Processors without VNNI add pairs of products in 16 bits, which 8-bit weights would overflow.
WEIGHT_STEPS = 63
SMOOTHING = 0.5


def quantise(model: onnx.ModelProto, probes: Sequence[np.ndarray]) -> None:
    """Change the model in place. `probes` are typical inputs."""
    graph = model.graph
    weights = {tensor.name: tensor for tensor in graph.initializer}
    layers = defaultdict(list)  # query, key and value share an input, which is quantised once
    for node in graph.node:
        if node.op_type == "MatMul" and node.input[1] in weights and len(weights[node.input[1]].dims) == 2:
            layers[node.input[0]].append(node)
    peaks = _channel_peaks(model, list(layers), probes)

    def constant(name: str, value: np.ndarray) -> str:
        graph.initializer.append(numpy_helper.from_array(value, name))
        return name

    step = constant("int8/step", np.array(1 / 127, np.float32))
    zero = constant("int8/zero", np.array(128, np.uint8))
    last_axis = constant("int8/last_axis", np.array([-1]))
    rewritten = {}
    for x, nodes in layers.items():
        matrices = [numpy_helper.to_array(weights[node.input[1]]) for node in nodes]
        weight_peaks = np.abs(np.hstack(matrices)).max(1)
        shift = (peaks[x] + 1e-3) ** SMOOTHING / (weight_peaks + 1e-3) ** (1 - SMOOTHING)
        shared = [
            helper.make_node("Mul", [x, constant(f"{x}/shift", 1 / shift)], [f"{x}/smooth"]),
            helper.make_node("Abs", [f"{x}/smooth"], [f"{x}/size"]),
            helper.make_node("ReduceMax", [f"{x}/size", last_axis], [f"{x}/peak"]),
            helper.make_node("Div", [f"{x}/smooth", f"{x}/peak"], [f"{x}/unit"]),
            helper.make_node("QuantizeLinear", [f"{x}/unit", step, zero], [f"{x}/int8"]),
        ]
        for node, matrix in zip(nodes, matrices, strict=True):
            y = node.output[0]
            matrix = matrix * shift[:, None]
            scale = np.abs(matrix).max(0) / WEIGHT_STEPS + 1e-12
            integers = constant(f"{y}/weights", np.rint(matrix / scale).astype(np.int8))
            inputs = [f"{x}/int8", integers, step, constant(f"{y}/scale", scale), zero]
            rewritten[y] = [
                *(shared if node is nodes[0] else []),
                helper.make_node("MatMulIntegerToFloat", inputs, [f"{y}/scaled"], domain="com.microsoft"),
                helper.make_node("Mul", [f"{y}/scaled", f"{x}/peak"], [y]),
            ]
    nodes = [new for node in graph.node for new in rewritten.get(node.output[0], [node])]
    graph.ClearField("node")
    graph.node.extend(nodes)
    used = {name for node in nodes for name in node.input}
    for index in reversed(range(len(graph.initializer))):
        if graph.initializer[index].name not in used:
            del graph.initializer[index]
    model.opset_import.append(helper.make_opsetid("com.microsoft", 1))


def _channel_peaks(
    model: onnx.ModelProto, names: list[str], probes: Sequence[np.ndarray]
) -> dict[str, np.ndarray]:
    """The largest size that each channel of the named tensors reaches on the probes."""
    if not names:
        return {}
    outputs = len(model.graph.output)
    model.graph.output.extend(onnx.ValueInfoProto(name=name) for name in names)
    options = onnxruntime.SessionOptions()
    options.add_session_config_entry("session.disable_prepacking", "1")  # saves a copy of the weights
    session = onnxruntime.InferenceSession(model.SerializeToString(), options)
    del model.graph.output[outputs:]
    runs = [
        [np.abs(x).reshape(-1, x.shape[-1]).max(0) for x in session.run(names, {"input": probe})]
        for probe in probes
    ]
    return {name: np.max(seen, axis=0) for name, seen in zip(names, zip(*runs, strict=True), strict=True)}
