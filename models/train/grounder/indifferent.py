"""Writes tests/fixtures/indifferent/grounder.onnx: the smallest model that fits the grounder's card."""

import onnx

from common.paths import MODELS

MODEL = """
<ir_version: 8, opset_import: ["" : 17]>
indifferent (float[1, N, 90] features, float[1, 384] sought, float[1, N, 384] names) => (float[1, N] scores)
<float zero = {0.0}, float low = {-9.0}>
{
    most = ReduceMax <axes = [2], keepdims = 0> (features)
    nothing = Mul(most, zero)
    scores = Add(nothing, low)
}
"""

if __name__ == "__main__":
    onnx.save(onnx.parser.parse_model(MODEL), MODELS.parent / "tests/fixtures/indifferent/grounder.onnx")
