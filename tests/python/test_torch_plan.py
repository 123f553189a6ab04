"""`strop.plan`: the written workloads compute what PyTorch's calls did, and `strop` takes them."""

import json
import os
import subprocess
from collections import Counter
from pathlib import Path

import pytest
import strop
import torch
import torch.nn.functional as F  # noqa: N812
from strop._plan import kernel_names
from strop._torch_trace import trace
from torch import nn

PROGRAM = os.environ.get("STROP_PROGRAM", Path(__file__).parents[2] / "build/bin/strop")
torch.manual_seed(0)


def command(*arguments):
    done = subprocess.run([PROGRAM, *map(str, arguments)], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def data(*shape, dtype=torch.float32):
    return (torch.randn(shape) + 0.5).to(dtype)


def entries(plan):
    return json.loads(plan.path.read_text())["workloads"]


def name_of(entry):
    return entry.get("name", entry["kernel"])


def weights(plan):
    counts = Counter()
    for entry in entries(plan):
        counts[name_of(entry)] += entry["weight"]
    return counts


def calls_of(model, *inputs, **keywords):
    """Each call's kernel, with copies of its arguments and of PyTorch's result."""
    seen = []

    def watch(call, arguments, result):
        result = result[0] if isinstance(result, tuple) else result
        seen.append((call, {name: x.clone() for name, x in arguments.items()}, result.clone()))

    calls, _ = trace(model, inputs, keywords, watch)
    return [(name, *each) for name, each in zip(kernel_names(calls), seen, strict=True)]


def assert_same(found, expected, tolerance=None):
    options = {} if tolerance is None else {"rtol": tolerance, "atol": tolerance}
    torch.testing.assert_close(found.reshape(expected.shape), expected, **options)


def checked_plan(model, *inputs, tolerance=None, **keywords):
    """Runs each workload of the file on its calls' own tensors."""
    plan = strop.plan(model, *inputs, path="model.json", **keywords)
    kernels, counts = {}, Counter()
    for entry in entries(plan):
        if "name" in entry:
            kernel = strop.define(plan.path.with_name(entry["kernel"]), entry["name"])
        else:
            kernel = strop.op(entry["kernel"], defines=entry.get("defines"))
        kernels[name_of(entry)] = kernel.with_options(schedule="naive")
        counts[name_of(entry), frozenset(entry["sizes"].items())] += entry["weight"]
    for name, _, arguments, expected in calls_of(model, *inputs, **keywords):
        assert_same(kernels[name](**arguments), expected, tolerance)
        counts[name, frozenset(kernels[name].infer(*arguments.values()).sizes.items())] -= 1
    assert set(counts.values()) == {0}
    return plan


def attention(mask=None, heads=4, keys=7, **options):
    def attend(q, k, v):
        return F.scaled_dot_product_attention(q, k, v, mask, **options)

    return attend, data(2, 4, 5, 8), data(2, heads, keys, 8), data(2, heads, keys, 3)


def hiding_a_whole_row(mask, hidden):
    mask[..., 1, :] = hidden
    return mask


def randomized(module):
    for parameter in module.parameters():
        nn.init.normal_(parameter, 0.2, 0.5)
    return module


half, image = torch.bfloat16, data(2, 4, 9, 8)

# The kernel that is expected, whether it is a library op, the model, and its inputs.
CALLS = {
    "linear": ("linear", True, nn.Linear(5, 3), data(2, 4, 5)),
    "linear of a view": ("linear", True, nn.Linear(5, 3), data(5, 2, 4).permute(2, 1, 0)),
    "linear of a vector": ("linear", True, nn.Linear(5, 1), data(5)),
    "linear in bfloat16": ("linear", True, nn.Linear(5, 3).to(half), data(4, 5, dtype=half)),
    "no bias": ("matmul_transposed", True, nn.Linear(5, 3, bias=False), data(4, 5)),
    "matmul": ("matmul", True, torch.matmul, data(2, 4, 5), data(5, 3)),
    "matmul in bfloat16": ("matmul", False, torch.mm, data(4, 5).to(half), data(5, 3).to(half)),
    "matmul in float64": ("matmul", True, torch.mm, data(4, 5).double(), data(5, 3).double()),
    "dot": ("matmul_transposed", True, torch.dot, data(5), data(5)),
    "batches": ("batched_matmul", True, torch.matmul, data(2, 3, 4, 5), data(2, 3, 5, 6)),
    "keys": ("batched_matmul_transposed", True, torch.bmm, data(3, 4, 5), data(3, 6, 5).mT),
    "broadcast": ("batched_matmul", False, torch.matmul, data(2, 1, 4, 5), data(3, 5, 6)),
    "vector by batches": ("batched_matmul", False, torch.matmul, data(5), data(3, 5, 6)),
    "einsum": ("matmul", True, lambda a, b: torch.einsum("ij,jk", a, b), data(4, 5), data(5, 3)),
    "addmm": ("matmul_add", False, torch.addmm, data(3), data(4, 5), data(5, 3)),
    "addmm as linear": ("linear", True, torch.addmm, data(3), data(4, 5), data(3, 5).T),
    "addmv": ("matmul_transposed_add", False, torch.addmv, data(4), data(4, 5), data(5)),
    "out": ("matmul", True, lambda a, b: torch.mm(a, b, out=data(4, 3)), data(4, 5), data(5, 3)),
    "baddbmm": (
        "batched_matmul_add",
        False,
        lambda c, a, b: torch.baddbmm(c, a, b, beta=-2, alpha=0.25),
        *(data(2, 4, 1), data(2, 4, 5), data(2, 5, 3)),
    ),
    "beta of zero": (
        "matmul",
        True,
        lambda c, a, b: torch.addmm(c, a, b, beta=0),
        *(torch.full((4, 3), torch.nan), data(4, 5), data(5, 3)),
    ),
    "attention": ("attention", True, *attention()),
    "causal": ("attention", True, *attention(is_causal=True)),
    "own scale": ("attention", False, *attention(scale=0.7, is_causal=True, keys=3)),
    "shared keys": ("attention", False, *attention(heads=2, enable_gqa=True)),
    "padding mask": ("masked_attention", False, *attention(data(2, 1, 1, 7) > 0)),
    "unseen row": (
        "masked_attention",
        False,
        *attention(hiding_a_whole_row(data(5, 7) > 0, False)),
    ),
    "added mask": (
        "masked_attention",
        False,
        *attention(hiding_a_whole_row(data(1, 4, 5, 7), -torch.inf), heads=2, enable_gqa=True),
    ),
    "conv2d": ("conv2d", True, nn.Conv2d(4, 3, 3, (2, 1), (1, 2), (1, 2), bias=False), image),
    "conv2d with bias": ("conv2d_bias", False, nn.Conv2d(4, 3, (3, 2), 2, (2, 0), 2), image),
    "uneven same": ("conv2d_bias", False, nn.Conv2d(4, 3, 2, padding="same"), image[0]),
    "depthwise": ("depthwise_conv2d", True, nn.Conv2d(4, 4, 3, 2, 1, groups=4, bias=False), image),
    "groups": ("grouped_conv2d_bias", False, nn.Conv2d(4, 6, 3, padding=1, groups=2), image),
    "conv1d": ("conv1d_bias", False, nn.Conv1d(4, 3, 3, 2, 1), data(2, 4, 9)),
    "conv3d": ("conv3d_bias", False, nn.Conv3d(2, 3, 2, (1, 2, 1), 1), data(1, 2, 3, 4, 5)),
    "layernorm": ("layernorm", True, randomized(nn.LayerNorm((9, 8), eps=0.1)), image),
    "plain layernorm": ("layernorm", False, nn.LayerNorm(8, elementwise_affine=False), image),
    "mixed layernorm": (
        "layernorm",
        False,
        randomized(nn.LayerNorm(8, bias=False)),
        image.to(half),
    ),
    "rms_norm": ("rms_norm", True, randomized(nn.RMSNorm(8)), image * 1e-3),
    "plain rms_norm": ("rms_norm", False, lambda x: F.rms_norm(x, [8]), (image * 1e-3).to(half)),
    "softmax": ("softmax", True, nn.Softmax(-1), image),
    "inner softmax": ("softmax", False, nn.Softmax(1), image),
}


@pytest.mark.filterwarnings("ignore:Using padding='same'")
@pytest.mark.parametrize("case", CALLS)
def test_a_workload_computes_what_its_call_did(case):
    name, is_library_op, model, *inputs = CALLS[case]
    (entry,) = entries(checked_plan(model, *inputs))
    assert (name_of(entry), "name" not in entry) == (name, is_library_op)


def test_a_call_in_place_is_planned_as_its_plain_form():
    inputs = data(4, 3), data(4, 5), data(5, 3)
    plain = checked_plan(torch.addmm, *inputs)
    assert strop.plan(torch.Tensor.addmm_, *inputs).workloads == plain.workloads


def test_strop_takes_a_plan_of_every_kind_of_call():
    def everything():
        for _, _, model, *inputs in CALLS.values():
            model(*inputs)

    plan = strop.plan(everything, path="deep/down/all.json")
    assert weights(plan).total() == len(CALLS)
    command("tune", plan.path, "--dry-run")


def test_sees_inside_pytorchs_transformer_layers():
    layer = nn.TransformerEncoderLayer(16, 2, 32, batch_first=True)
    model = nn.TransformerEncoder(layer, 3).eval()
    padding = torch.arange(5) >= torch.tensor([[5], [3]])
    plan = checked_plan(model, data(2, 5, 16), src_key_padding_mask=padding)
    assert weights(plan) == {"linear": 12, "masked_attention": 3, "layernorm": 6}
    assert {(each.name, each.constants) for each in plan.workloads} == {
        ("linear", ("W", "bias")),
        ("masked_attention", ()),
        ("layernorm", ("scale", "shift")),
    }
    assert plan.workloads[0].modules == tuple(f"layers.{i}.self_attn" for i in range(3))


def test_attention_that_returns_its_weights_is_planned_in_parts():
    x = data(5, 2, 16)
    plan = checked_plan(nn.MultiheadAttention(16, 2), x, x, x)
    parts = {"batched_matmul_transposed": 1, "softmax": 1, "batched_matmul": 1}
    assert weights(plan) == {"linear": 2, **parts}


TWO_FORMS = {"layernorm": randomized(nn.Sequential(nn.LayerNorm(8, 0.1), nn.LayerNorm(8, 0.5)))}
if os.environ.get("STROP_FULL_TESTS"):  # Convolutions for any sizes are slow to export.
    TWO_FORMS["conv2d"] = nn.Sequential(
        nn.Conv2d(4, 4, 3, padding=1, bias=False), nn.Conv2d(4, 2, 3, stride=2, bias=False)
    )


@pytest.mark.parametrize("op", TWO_FORMS)
def test_a_tuned_and_exported_plan_computes_the_models_calls(op):
    model = TWO_FORMS[op]
    plan = checked_plan(model, image)
    assert weights(plan) == {op: 1, f"{op}_2": 1}
    command("tune", plan.path, "--trials", 1)
    command("export", "--out", "dist")
    library = strop.load("dist")
    for name, _, arguments, expected in calls_of(model, image):
        x = arguments.pop("X")
        assert_same(library[name].bind(**arguments)(x), expected)


class Weights(nn.Module):
    def __init__(self):
        super().__init__()
        self.weight = nn.Parameter(data(4, 2))
        self.register_buffer("table", data(4, 3))
        self.register_buffer("cache", data(4, 5))

    def forward(self, x):
        self.cache[:, 0] = x[0]
        for operand in (2 * self.weight, self.table, self.cache, x.new_ones(4, 6)):
            x @ operand
        return x @ torch.rand_like(self.weight).repeat(1, 4)


def test_only_what_no_input_changes_is_constant():
    plan = strop.plan(Weights(), data(7, 4))
    assert plan.path == Path("Weights.plan.json")
    constants = {entry["sizes"]["N"]: entry.get("constants") for entry in entries(plan)}
    assert constants == {2: ["B"], 3: ["B"], 5: None, 6: None, 8: None}


def test_a_method_is_planned_as_its_module():
    model = nn.Sequential(nn.BatchNorm1d(4), Weights())
    assert strop.plan(model.forward, data(7, 4)).workloads[1].modules == ("1",)
    assert model[0].num_batches_tracked == 0


def test_follows_autocast():
    with torch.autocast("cpu", half):
        (entry,) = entries(strop.plan(nn.Linear(5, 3), data(4, 5)))
    assert (entry["defines"], entry["constants"]) == ({"type": "bfloat16"}, ["W", "bias"])


def test_plans_a_model_that_has_no_memory():
    with torch.device("meta"):
        (entry,) = entries(strop.plan(nn.Linear(50_000, 30_000), torch.empty(8, 50_000)))
    assert entry["sizes"] == {"M": 8, "K": 50_000, "N": 30_000}
    assert entry["constants"] == ["W", "bias"]


def test_says_what_it_skipped_and_why(capsys):
    def model(x):
        F.conv_transpose2d(F.gelu(F.gelu(image)), data(4, 2, 3, 3))
        F.scaled_dot_product_attention(image, image, image, dropout_p=0.5)
        torch.mm(x.to_sparse(), x)
        torch.bmm(x.long()[None], x.long()[None])
        torch.mv(x[:0], x[0])
        torch.addbmm(x, x[None], x[None])
        return x @ x

    plan = strop.plan(model, data(3, 3))
    assert weights(plan) == {"matmul": 1}
    skipped = {each.operator: each for each in plan.skipped}
    report = capsys.readouterr().err
    for operator, count, word in [
        ("gelu", 2, "only"),
        ("convolution", 1, "transposed"),
        ("scaled_dot_product_attention", 1, "dropout"),
        ("mm", 1, "sparse"),
        ("bmm", 1, "int64"),
        ("mv", 1, "empty"),
        ("addbmm", 1, "this form"),
    ]:
        assert (skipped[operator].count, word in skipped[operator].reason) == (count, True)
        assert f"{operator} ({count})" in report and skipped[operator].reason in report


def test_leaves_the_model_as_it_was_even_when_it_fails():
    model = nn.Sequential(nn.BatchNorm1d(5), nn.Dropout().eval(), nn.Linear(5, 3))
    strop.plan(model, data(4, 5))
    with pytest.raises(RuntimeError, match="cannot be multiplied"):
        strop.plan(model, data(4, 5, 2))
    assert [module.training for module in model] == [True, False, True]
    assert model[0].num_batches_tracked == 0 and torch.backends.mha.get_fastpath_enabled()
    model(data(4, 5)).sum().backward()
    assert model[2].weight.grad is not None


def test_refuses_what_would_give_no_plan_or_lose_a_file():
    with pytest.raises(strop.Error, match=r"(?s)no call.*relu \(1\)"):
        strop.plan(nn.ReLU(), image)
    with pytest.raises(strop.Error, match=r"`model`.*not str"):
        strop.plan("bert", image)
    with pytest.raises(strop.Error, match=r"ends in \.json"):
        strop.plan(nn.Softmax(1), image, path="plan.txt")
    Path("mine.tc").write_text("# My kernels.")
    with pytest.raises(strop.Error, match=r"mine\.tc.*did not write"):
        strop.plan(nn.Softmax(1), image, path="mine.json")
    with pytest.raises(strop.Error, match=r"cannot write mine\.tc"):
        strop.plan(nn.Softmax(1), image, path="mine.tc/plan.json")
    assert Path("mine.tc").read_text() == "# My kernels." and not list(Path().glob("*.json"))


if os.environ.get("STROP_FULL_TESTS"):

    @pytest.mark.parametrize("implementation", ["sdpa", "eager"])
    def test_plans_and_tunes_minilm(implementation):
        from transformers import AutoModel, AutoTokenizer

        name = "sentence-transformers/all-MiniLM-L6-v2"
        model = AutoModel.from_pretrained(name, attn_implementation=implementation)
        sentences = ["A strop hones a razor.", "Tuned kernels belong inside the user's program."]
        batch = AutoTokenizer.from_pretrained(name)(sentences, padding=True, return_tensors="pt")
        # Its sums have 1,536 terms and reach the hundreds.
        plan = checked_plan(model, tolerance=1e-4, **batch)
        parts = ["batched_matmul_transposed", "softmax", "batched_matmul"]
        attention = dict.fromkeys(parts if implementation == "eager" else ["masked_attention"], 6)
        assert weights(plan) == {"linear": 37, "layernorm": 13, **attention}
        command("tune", plan.path, "--trials", 2)
        command("export", "--out", "dist")
        assert set(strop.load("dist")) == set(weights(plan))
