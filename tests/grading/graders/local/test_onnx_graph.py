import numpy as np
import onnx
import onnxruntime

from grading.graders.local.onnx_graph import Graph


def test_the_integer_layer_keeps_small_channels_and_tokens_beside_huge_ones(tmp_path):
    random = np.random.default_rng(0)
    rows, weight = (random.normal(size=shape).astype(np.float32) for shape in ((2, 256), (512, 256)))
    rows[:, 7] = 60
    weight[:, 7] = 0
    rows[0] *= 1000
    bias = np.ones(512, dtype=np.float32)
    with (tmp_path / "model.data").open("wb") as data:
        graph = Graph(data)
        tokens = graph.op("Gather", rows, graph.op("Squeeze", "input_ids", [0]))
        second = graph.op("Slice", graph.quantized_linear(tokens, weight, bias), [1], [2], [0])
        onnx.save(graph.classifier(second, labels=512), tmp_path / "model.onnx")
    session = onnxruntime.InferenceSession(str(tmp_path / "model.onnx"))
    found = session.run(None, {"input_ids": np.array([[0, 1]])})[0][0]
    exact = weight @ rows[1] + bias
    assert np.linalg.norm(found - exact) < 0.1 * np.linalg.norm(exact)
