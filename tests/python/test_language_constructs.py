"""What the acceptance cases leave out of the language, on STROP_TEST_TARGET."""

import math
import operator

import numpy as np
import pytest
import strop
from language_kit import assert_close, assert_same, compiled, digits, reals, run


def applied(f, *arrays, dtype=None):
    """`f` of each position's elements. If it gives a list, an array for each of its items."""
    with strop.Builder() as k:
        inputs = [strop.placeholder(x.shape, dtype or x.dtype) for x in arrays]
        outputs = strop.compute(arrays[0].shape, lambda *at: f(*(a[at] for a in inputs)))
    return run(compiled(k.function("applied", [*inputs, *outputs])), *arrays)


def test_operators_match_numpy_with_an_operand_on_either_side():
    names = ["add", "sub", "mul", "floordiv", "mod", "lt", "le", "gt", "ge", "eq", "ne"]
    operations = [getattr(operator, name) for name in names]

    def forms(a, b):
        pairs = [(a, b), (a, 3), (-7, b), (np.int32(4), b)]
        return [*(op(*pair) for op in operations for pair in pairs), -a, +a, abs(a)]

    a, b = digits(50) - 5, digits(50, seed=2) * 2 - 9
    for result, expected in zip(applied(forms, a, b), forms(a, b), strict=True):
        assert_same(result, expected)


def test_conditions_combine_as_in_numpy():
    def forms(a, b):
        return [a & b, a | b, ~a, True & a, False | b, np.True_ & b]

    a, b = digits(2, 20) > 4
    for result, expected in zip(applied(forms, a, b), forms(a, b), strict=True):
        assert_same(result, expected)


def test_integer_division_floors_unless_it_is_named_otherwise():
    a, b = np.int32([-7, 7, -7, 5]), np.int32([2, -2, -2, 0])
    results = applied(lambda x, y: [x / y, x % y, strop.truncdiv(x, y), strop.truncmod(x, y)], a, b)
    assert np.array(results).tolist() == [
        [-4, -4, 3, 0],
        [1, -1, -1, 0],
        [-3, -3, 3, 0],
        [-1, 1, -1, 0],
    ]


def test_pythons_own_functions_of_numbers_work():
    def forms(x):
        return [
            round(x),
            math.floor(x),
            math.ceil(x),
            math.trunc(x),
            x**2,
            2**x,
            sum([x, x]),
            1 / x,
        ]

    x = np.float32([-2.5, -0.3, 0.5, 1.5, 3.7])
    expected = [np.round(x), np.floor(x), np.ceil(x), np.trunc(x), x**2, 2**x, 2 * x, 1 / x]
    for result, exact in zip(applied(forms, x), expected, strict=True):
        assert_close(result, exact)


def test_every_built_in_is_the_function_of_its_name():
    arities = {
        2: "atan2 copysign fdim fmax fmin fmod hypot nextafter pow remainder min max",
        3: "fma",
    }
    with strop.Builder():
        x = strop.scalar()
        for name in strop.__all__:
            function = getattr(strop, name)
            if getattr(function, "__module__", "") != "strop._functions":
                continue
            if name in ("select", "cast", "min_value", "max_value", "truncdiv", "truncmod"):
                continue
            arity = next((n for n, names in arities.items() if name in names.split()), 1)
            value = function(*[x] * arity)
            assert (function.__name__, value.name, value.dtype) == (name, name, strop.float32)


def test_literals_keep_their_values():
    limits = [2**63 - 1, -(2**63), 2**64 - 1, 2**31, -(2**31), True]
    with strop.Builder() as k:
        results = strop.compute([], lambda: [*limits, strop.cast("float64", 0.1)])
    values = run(compiled(k.function("limits", results)))
    assert [value.item() for value in values] == [*limits, 0.1]


@pytest.mark.parametrize(
    ("given", "meant"),
    [
        ("uint13", strop.UInt(13)),
        ("fixed24_10", strop.Fixed(24, 10)),
        ("ufixed8_8", strop.UFixed(8, 8)),
        ("bfloat16", strop.bfloat16),
        (np.float16, strop.float16),
        (np.dtype(np.int8), strop.Int(8)),
        (bool, strop.Bool),
        (float, strop.float64),
    ],
)
def test_a_type_goes_by_its_name_or_its_dtype(given, meant):
    with strop.Builder(given):
        assert strop.placeholder([1]).dtype == strop.const_tensor([1]).dtype == meant
        assert strop.scalar().dtype == strop.Expr(1).astype(given).dtype == meant


def test_fixed_point_is_exact_until_it_is_stored():
    dtype = strop.Fixed(10, 6)
    with strop.Builder(dtype) as k:
        a = strop.placeholder([4])
        square = strop.compute([4], lambda i: a[i] * a[i])
        wrapped = strop.compute([4], lambda i: a[i] + a[i], dtype)
        chosen = strop.compute([4], lambda i: strop.select(a[i] > 7, 4, a[i]))
    assert square.dtype == strop.Fixed(20, 12)
    x = np.array([7.5, -8, 1.75, -0.015625])
    results = compiled(k.function("exact", [a, square, wrapped, chosen]))(x)
    assert_same(np.array(results), [x * x, [-1, 0, 3.5, -0.03125], [4, *x[1:]]])


def test_reductions_match_numpy():
    with strop.Builder() as k:
        a = strop.placeholder([strop.var("m"), strop.var("n")])
        i, j = (strop.reduce_axis(extent) for extent in a.shape)
        folds = [strop.sum, strop.prod, strop.reduce_min, strop.reduce_max]
        rows = strop.compute(
            a.shape[0], lambda m: [f(a[m, j], j) for f in [*folds, strop.argmin, strop.argmax]]
        )
        total = strop.compute([], lambda: strop.sum(a[i, j], (i, j), strop.float64))
    x = reals((5, 9), -2, 2)
    *results, whole = run(compiled(k.function("folds", [a, *rows, total])), x)
    references = [np.sum, np.prod, np.min, np.max, np.argmin, np.argmax]
    for result, reference in zip(results, references, strict=True):
        assert_close(result, reference(x, 1))
    assert whole.dtype == np.float64
    assert_close(whole, x.sum(dtype=np.float64))


def test_a_reducer_with_no_merge_keeps_the_order_and_gives_its_identity_over_nothing():
    append = strop.Reducer(7, lambda number, digit: 10 * number + digit)

    def prefix(i):
        r = strop.reduce_axis((1, i))
        return append(a[r], r)

    with strop.Builder(np.int32) as k:
        a = strop.placeholder([5])
        kernel = compiled(k.function("prefixes", [a, strop.compute([5], prefix)]))
    assert run(kernel, np.int32([1, 2, 3, 4, 5])).tolist() == [7, 7, 72, 723, 7234]


def test_collatz_loops_with_variables_and_a_def():
    @strop.def_
    def following(value):
        with strop.if_(value % 2 == 0):
            strop.return_(value / 2)
        return 3 * value + 1

    def steps(i):
        value, count = strop.local(starts[i]), strop.local(0)
        with strop.while_(lambda: value > 1):
            value.value = following(value)
            count += 1
        return count

    with strop.Builder(np.int32) as k:
        starts = strop.placeholder([strop.var("n")])
        kernel = compiled(k.function("collatz", [starts, strop.compute(starts.shape, steps)]))
    assert run(kernel, np.int32([6, 7, 1, 27])).tolist() == [8, 16, 0, 111]


def test_a_chain_of_branches_takes_the_first_that_holds():
    def grade(x):
        result = strop.local(-1)
        with strop.if_(x < 2):
            result.value = 0
        with strop.elif_(x < 5):
            result.value = 1
        with strop.elif_(x < 8):
            pass
        with strop.else_():
            result.value = 3
        return [result]

    x = np.arange(10, dtype=np.int32)
    assert_same(applied(grade, x), np.select([x < 2, x < 5, x < 8], [0, 1, -1], 3).astype(np.int32))


def test_an_insertion_sort_breaks_and_swaps_by_reference():
    @strop.def_
    def swap(tensor, i, j):
        tensor[i], tensor[j] = tensor[j], tensor[i]

    with strop.Builder(np.int32) as k:
        a = strop.placeholder([strop.var("n")])
        with strop.for_(1, a.shape[0]) as i:
            at = strop.local(i)
            with strop.while_(True):
                with strop.if_((at == 0) | (a[at - 1] <= a[at])):
                    strop.break_()
                swap(a, at - 1, j=at)
                at -= 1
    x = digits(30)
    expected = np.sort(x)
    compiled(k.function("sort", [a]))(x)
    assert_same(x, expected)


def test_a_def_takes_a_variable_and_a_number_by_value():
    @strop.def_
    def halve(value):
        value /= 2
        return value

    def forms(x):
        variable = strop.local(x)
        return [halve(variable), variable, halve(-7)]

    assert np.array(applied(forms, np.int32([9]))).tolist() == [[4], [9], [-4]]


def test_each_assignment_of_a_variable_stores():
    def forms(x):
        results = []
        for name in ["iadd", "isub", "imul", "itruediv", "ifloordiv", "imod", "ipow"]:
            variable = strop.local(x)
            getattr(operator, name)(variable, 2)
            results.append(variable)
        return results

    assert np.array(applied(forms, np.int32([7]))).ravel().tolist() == [9, 5, 14, 3, 3, 1, 49]


def test_update_sees_what_it_stored_and_a_copy_leaves_its_source_alone():
    with strop.Builder(np.int32) as k:
        a, gain = strop.placeholder([strop.var("n")]), strop.scalar(name="gain")
        b = strop.copy(a)
        strop.update(b, lambda i: b[i] * gain + strop.select(i > 0, b[i - 1], 0))
    x = digits(20)
    assert_same(
        run(compiled(k.function("running", [a, gain, b])), x, 3), np.cumsum(3 * x, dtype=np.int32)
    )
    assert_same(x, digits(20))


def test_baked_values_come_from_any_nesting_and_any_view():
    table = np.arange(6, dtype=np.int16).reshape(2, 3)
    sources = [
        table.T,
        list(table.T),
        ((0, 3), range(1, 5, 3), [np.int8(2), 5.0]),
        table.T.astype(">i4"),
    ]
    with strop.Builder(np.int32) as k:
        copies = [strop.copy(each) for each in sources]
    table[:] = 0
    assert [str(each.dtype) for each in copies] == ["int16", "int32", "int32", "int32"]
    for result in run(compiled(k.function("tables", copies))):
        assert result.tolist() == [[0, 3], [1, 4], [2, 5]]


def test_a_baked_tensor_of_pytorchs_keeps_its_type():
    import torch

    values = torch.tensor([1.5, -3], dtype=torch.bfloat16, requires_grad=True)
    with strop.Builder() as k:
        baked = strop.copy(values), strop.const_tensor(values)
        total = strop.compute([2], lambda i: baked[0][i] + baked[1][i], torch.float32)
    assert [each.dtype for each in baked] == [strop.bfloat16] * 2
    assert run(compiled(k.function("twice", [total]))).tolist() == [3, -6]


def test_a_kernel_is_applied_in_another_even_while_that_is_being_built():
    with strop.Builder(np.int32) as outer:
        a = strop.placeholder([strop.var("n")])
        with strop.Builder(np.int32) as inner:
            x, by = strop.placeholder([strop.var("length")]), strop.scalar()
            both = strop.compute(x.shape, lambda i: (x[i] + by, x[i] * by))
        added, scaled = strop.apply(inner.function("both", [x, by, *both]), a, 3, name=["B", "C"])
    assert (added.name, scaled.name) == ("B", "C")
    x = digits(7)
    assert_same(np.array(run(compiled(outer.function("f", [a, added, scaled])), x)), [x + 3, x * 3])


def test_constant_extents_serve_as_host_integers():
    with strop.Builder(np.int32) as k:
        a = strop.placeholder([np.int64(3), strop.var("n")])
        assert a.shape[0] == 3
        assert a.shape == a.shape
        terms = [lambda n, row=row: a[row, n] for row in range(a.shape[0])]
        rows = [strop.compute(a.shape[1], term) for term in terms]
    x = digits(3, 4)
    assert_same(np.array(run(compiled(k.function("rows", [a, *rows])), x)), x)
