"""Rewrite an ONNX graph's linear layers in 8-bit integers.

ONNX Runtime's own dynamic quantiser uses one scale for a whole batch. A few huge activations then wreck
SigLIP (cosine 0.71), and a result depends on its neighbours in the batch. Here each token gets its own
scale, after each channel is centred and half of its spread is moved into the weights (as in SmoothQuant).
"""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import onnx
import onnxruntime
from onnx import helper, numpy_helper

from tdi_core.vectors import unit

# Processors without VNNI add pairs of products in 16 bits, which 8-bit weights would overflow.
WEIGHT_STEPS = 63
SMOOTHING = 0.5  # SigLIP's cosine to its float model: 0.994 here, 0.991 at 0.35
FLOOR = 0.5  # of the mean spread, for channels that the probes leave quiet
NORM = "LayerNormalization"


def quantise(model: onnx.ModelProto, probes: Sequence[np.ndarray]) -> None:
    """Change the model in place. `probes` are typical inputs."""
    graph = model.graph
    weights = {tensor.name: tensor for tensor in graph.initializer}
    layers = defaultdict(list)  # query, key and value share an input, which is quantised once
    for node in graph.node:
        if node.op_type == "MatMul" and node.input[1] in weights and len(weights[node.input[1]].dims) == 2:
            layers[node.input[0]].append(node)
    statistics = _channel_statistics(model, list(layers), probes)

    def constant(name: str, value: np.ndarray) -> str:
        graph.initializer.append(numpy_helper.from_array(value, name))
        return name

    step = constant("int8/step", np.array(1 / 127, np.float32))
    zero = constant("int8/zero", np.array(128, np.uint8))
    last_axis = constant("int8/last_axis", np.array([-1]))
    biases = {  # the Add after a layer, which then takes the centre's share of the result too
        node.input[1]: node for node in graph.node if node.op_type == "Add" and node.input[0] in weights
    }
    makers = {node.output[0]: node for node in graph.node}
    for node in graph.node:  # or a layer norm that is folded below would still run, only to be measured
        if node.op_type == "Shape" and (norm := makers.get(node.input[0])) and norm.op_type == NORM:
            node.input[0] = norm.input[0]

    def smoothing(x: str, centre: np.ndarray, shift: np.ndarray) -> list[onnx.NodeProto]:
        norm = makers[x]
        if norm.op_type == NORM and len(weights.keys() & norm.input) == 2:  # at no cost
            gain, bias = (numpy_helper.to_array(weights[name]) for name in norm.input[1:])
            folded = [constant(f"{x}/gain", gain / shift), constant(f"{x}/bias", (bias - centre) / shift)]
            copy = helper.make_node(norm.op_type, [norm.input[0], *folded], [f"{x}/smooth"])
            copy.attribute.extend(norm.attribute)
            return [copy]
        return [
            helper.make_node("Sub", [x, constant(f"{x}/centre", centre)], [f"{x}/centred"]),
            helper.make_node("Mul", [f"{x}/centred", constant(f"{x}/shift", 1 / shift)], [f"{x}/smooth"]),
        ]

    rewritten: dict[str, list[onnx.NodeProto]] = {}
    for x, nodes in layers.items():
        matrices = [numpy_helper.to_array(weights[node.input[1]]) for node in nodes]
        centre, spread = statistics[x]
        shift = spread**SMOOTHING / (np.abs(np.hstack(matrices)).max(1) + 1e-3) ** (1 - SMOOTHING)
        shared = [
            *smoothing(x, centre, shift),
            helper.make_node("Abs", [f"{x}/smooth"], [f"{x}/size"]),
            helper.make_node("ReduceMax", [f"{x}/size", last_axis], [f"{x}/peak"]),
            helper.make_node("Mul", [f"{x}/peak", step], [f"{x}/steps"]),
            helper.make_node("Shape", [f"{x}/peak"], [f"{x}/tokens"]),
            helper.make_node("Expand", [zero, f"{x}/tokens"], [f"{x}/zeros"]),
            helper.make_node(
                "QuantizeLinear",
                [f"{x}/smooth", f"{x}/steps", f"{x}/zeros"],
                [f"{x}/int8"],
                axis=-1,
                block_size=len(shift),
            ),
        ]
        for node, matrix in zip(nodes, matrices, strict=True):
            y = node.output[0]
            offset, result = centre @ matrix, y
            if bias := biases.get(y):
                offset, result = offset + numpy_helper.to_array(weights[bias.input[0]]), bias.output[0]
                rewritten[result] = []
            matrix = matrix * shift[:, None]
            scale = np.abs(matrix).max(0) / WEIGHT_STEPS + 1e-12
            integers = constant(f"{y}/weights", np.rint(matrix / scale).astype(np.int8))
            inputs = [f"{x}/int8", integers, step, constant(f"{y}/scale", scale), zero]
            rewritten[y] = [
                *(shared if node is nodes[0] else []),
                helper.make_node("MatMulIntegerToFloat", inputs, [f"{y}/scaled"], domain="com.microsoft"),
                helper.make_node("Mul", [f"{y}/scaled", f"{x}/peak"], [f"{y}/centred"]),
                helper.make_node("Add", [f"{y}/centred", constant(f"{y}/offset", offset)], [result]),
            ]
    _keep_needed(graph, [new for node in graph.node for new in rewritten.get(node.output[0], [node])])
    model.opset_import[0].version = 21  # adds QuantizeLinear's blocks; torch's tracing exporter stops at 20
    model.opset_import.append(helper.make_opsetid("com.microsoft", 1))


def _keep_needed(graph: onnx.GraphProto, nodes: list[onnx.NodeProto]) -> None:
    """Leave the graph those of the nodes, and of its weights, that lead to an output."""
    needed, kept = {output.name for output in graph.output}, []
    for node in reversed(nodes):
        if needed.intersection(node.output):
            needed.update(node.input)
            kept.append(node)
    graph.ClearField("node")
    graph.node.extend(reversed(kept))
    for index in reversed(range(len(graph.initializer))):
        if graph.initializer[index].name not in needed:
            del graph.initializer[index]


def _channel_statistics(
    model: onnx.ModelProto, names: list[str], probes: Sequence[np.ndarray]
) -> dict[str, tuple[np.ndarray, np.ndarray]]:
    """The centre and the spread of each channel of the named tensors, on the probes."""
    if not names:
        return {}
    outputs = len(model.graph.output)
    model.graph.output.extend(onnx.ValueInfoProto(name=name) for name in names)
    options = onnxruntime.SessionOptions()
    options.add_session_config_entry("session.disable_prepacking", "1")  # saves a copy of the weights
    session = onnxruntime.InferenceSession(model.SerializeToString(), options)
    del model.graph.output[outputs:]
    runs = [session.run(names, {"input": probe}) for probe in probes]
    statistics = {}
    for name, seen in zip(names, zip(*runs, strict=True), strict=True):
        tokens = np.concatenate([x.reshape(-1, x.shape[-1]) for x in seen])
        centre = np.median(tokens, axis=0)
        # Each token counts alike, as each has its own scale.
        spread = np.sqrt((unit(tokens - centre) ** 2).mean(0))
        statistics[name] = centre, spread + FLOOR * spread.mean() + 1e-6
    return statistics
