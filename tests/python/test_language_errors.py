"""Mistakes, Python's own traps among them, are refused at the user's line."""

import contextlib
import contextvars
import math
import runpy
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import strop
from language_kit import refusal


@pytest.fixture
def k():
    with strop.Builder(np.int32) as builder:
        yield builder


@pytest.fixture
def a(k):
    return strop.placeholder([4], name="A")


def after_a_call(k, a):
    return k.function("f", [a])(np.int32([0, 1, 2, 3])).tolist()


BRANCH = "Python cannot branch on"
WHOLE = "`A` is a whole tensor"
MISTAKES = [
    (BRANCH, lambda a: 1 if a[0] > 5 else 0),
    (BRANCH, lambda a: a[0] > 1 and a[1] > 1),
    (BRANCH, lambda a: not a[0]),
    (BRANCH, lambda a: 0 < a[0] < 9),
    (BRANCH, lambda a: max(a[0], a[1])),
    (BRANCH, lambda a: a[0] in (1, 2)),
    ("bool", lambda a: a[0] > 1 & a[1]),
    ("cannot iterate over `A`", lambda a: list(a)),
    ("cannot iterate over `A`", lambda a: sum(a)),
    ("cannot iterate over `M`", lambda a: [*strop.placeholder([2, 2], name="M")[0]]),
    ("for `range` use `strop.for_`", lambda a: range(strop.var("n"))),
    ("`strop.const_tensor`", lambda a: [1, 2][a[0]]),
    ("`strop.const_tensor`", lambda a: np.arange(4)[a[0]]),
    ("`strop.const_tensor` makes a tensor", lambda a: a[0] + np.arange(4)),
    ("use `strop.exp`", lambda a: math.exp(a[0])),
    (WHOLE, lambda a: a + 1),
    (WHOLE, lambda a: strop.if_(a == 1)),
    (WHOLE, lambda a: strop.compute([4], lambda i: a)),
    ("has no slices", lambda a: a[1:]),
    ("has 1 dimension, but is given 2", lambda a: a[0, 1]),
    ("has 2 dimensions, but is given 1", lambda a: strop.placeholder([2, 2])[0] + 1),
    ("a subscript must be an integer", lambda a: a[0.5]),
    ("got a `str`", lambda a: a[0] + "1"),
    ("got None", lambda a: strop.exp(None)),
    ("does not fit in 64 bits", lambda a: a[0] + 2**64),
    ("`//` is for integers", lambda a: a[0] // 0.5),
    ("`B` is not a type", lambda a: strop.placeholder([4], "B")),
    ("`complex64` is not a type", lambda a: strop.placeholder([4], np.complex64)),
    ("1 to 64 bits, not 65", lambda a: strop.Int(65)),
    ("a width must be an integer", lambda a: strop.UInt(8.5)),
    ("a name must be a string", lambda a: strop.var(3)),
    ("`a b` is not a name", lambda a: strop.var("a b")),
    ("is negative", lambda a: strop.placeholder([-1])),
    ("takes 2 arguments, and must take 1", lambda a: strop.compute([4], lambda i, j: 0)),
    ("takes 1 argument, and must take 2", lambda a: strop.compute([4, 4], lambda i, j=0: 0)),
    ("must be a function", lambda a: strop.compute([4], a[0])),
    ("gives no value", lambda a: strop.compute([4], lambda i: None)),
    ("returns an empty list", lambda a: strop.compute([4], lambda i: [])),
    ("has no use for a value", lambda a: strop.mutate([4], lambda i: a[i])),
    ("must be a tensor of the kernel", lambda a: strop.update(np.zeros(4), lambda i: 0)),
    ("is a constant", lambda a: strop.update(strop.const_tensor([1]), lambda i: 0)),
    ("ragged", lambda a: strop.const_tensor([[1, 2], [3]])),
    ("got an `Expr`", lambda a: strop.const_tensor([a[0]])),
    ("complex", lambda a: strop.const_tensor(np.zeros(2, complex))),
    ("`0` is not an axis", lambda a: strop.sum(a[0], 0)),
    ("needs an axis", lambda a: strop.sum(a[0], [])),
    ("or a pair", lambda a: strop.reduce_axis((0, 4, 2))),
    ("step takes 1 argument", lambda a: strop.Reducer(0, lambda x: x)(1, strop.reduce_axis(4))),
    ("expected a kernel", lambda a: strop.apply("relu", a)),
    ("`strop.while_(lambda: ...)`", lambda a: strop.while_(a[0] > 0)),
    ("`with strop.if_(...):`", lambda a: 1 if strop.if_(a[0] > 0) else 0),
    ("`with strop.for_(...):`", lambda a: list(strop.for_(4))),
    ("needs a `for_` or a `while_`", lambda a: strop.break_()),
    ("`return_` needs a function", lambda a: strop.return_(1)),
    ("gives no value", lambda a: strop.def_(lambda: None)() + 1),
]


@pytest.mark.parametrize(("cause", "mistake"), MISTAKES)
def test_a_mistake_is_refused_at_its_line_and_building_goes_on(k, a, cause, mistake):
    with pytest.raises(strop.Error) as raised:
        mistake(a)
    assert str(raised.value).startswith(f"{__file__}:{mistake.__code__.co_firstlineno}:")
    assert cause in str(raised.value)
    a[0] = 1
    assert [each.name for each in k.function("f", [a]).outputs] == ["A"]


def test_an_error_has_the_column_of_its_expression(a):
    with pytest.raises(strop.Error, match=r"\.py:\d+:16: error: "):
        a[0] + a[0, 0]


def test_a_fault_that_shows_later_blames_the_line_that_has_it(k, a):
    b = strop.compute([4], lambda i: a[i - 1])
    with refusal("`A`", line=-1):
        k.function("f", [a, b])


def test_a_list_that_holds_itself_is_refused(k):
    endless = []
    endless.append(endless)
    with refusal("nested too deeply"):
        strop.const_tensor(endless)


def test_an_exception_drops_the_blocks_that_it_leaves(k, a):
    def failing(i):
        a[i] = 50
        with strop.if_(a[i] > 0):
            raise KeyError("mine")

    with strop.if_(a[1] > 0):
        a[0] = 10
        with pytest.raises(KeyError, match="mine"), strop.for_(4) as i:
            a[i] = 60
            strop.mutate([4], failing)
        with pytest.raises(ZeroDivisionError), strop.while_(lambda: a[0] > 1 // 0):
            pass
        a[1] = 11
    with pytest.raises(KeyboardInterrupt), strop.elif_(a[2] > 0):
        a[2] = 70
        raise KeyboardInterrupt
    assert after_a_call(k, a) == [10, 11, 2, 3]


def test_a_block_that_cannot_end_blames_its_with_and_is_dropped(k, a):
    with refusal("this loop never ends"):  # noqa: SIM117
        with strop.while_(True):
            a[0] = 9
    a[1] = 5
    with refusal("must come right after an `if_`", line=0), strop.else_():
        pass
    assert after_a_call(k, a) == [0, 5, 2, 3]


def test_a_block_with_no_with_is_refused(k, a):
    strop.if_(a[0] > 0)
    a[0] = 1
    with refusal("`if_` does nothing but in a `with`", line=-2):
        k.function("f", [a])


def test_a_block_serves_once(a):
    loop = strop.for_(4)
    with loop:
        pass
    with refusal("was entered before", line=0), loop:
        pass


def test_blocks_can_be_entered_by_helpers(k, a):
    @contextlib.contextmanager
    def unless(condition):
        with strop.if_(~condition):
            yield

    with contextlib.ExitStack() as nest:
        i, j = [nest.enter_context(strop.for_(2)) for _ in range(2)]
        with unless(i == j):
            a[2 * i + j] = -1
    with refusal("use `strop.break_`", line=3):
        for i in range(4):
            with unless(a[i] > 5):
                break
    assert after_a_call(k, a) == [0, -1, -1, 3]


def test_pythons_jumps_cannot_leave_a_block(a):
    def returns(i):
        with strop.if_(a[i] > 5):
            return
        a[i] = 0

    with refusal("use `strop.return_`", line=-3):
        strop.mutate([4], returns)
    with refusal("use `strop.break_`", line=3):
        for i in range(4):
            with strop.if_(a[i] > 5):
                break
    with refusal("Python's `continue`", line=3):
        for i in range(4):
            with strop.if_(a[i] > 5):
                continue


def test_pythons_jumps_within_a_block_are_the_hosts(k, a):
    with strop.if_(a[1] > 0):

        def twice(x):
            return 2 * x

        for i in range(4):
            if i == 3:
                break
            a[i] = twice(a[i])
    assert after_a_call(k, a) == [0, 2, 4, 3]


def test_a_jump_that_was_edited_away_is_forgotten(a, tmp_path):
    def load(statement):
        file = tmp_path / "body.py"
        file.write_text(f"def f(i):\n  with strop.if_(a[i] > 5):\n    {statement}\n  return 0")
        return runpy.run_path(str(file), {"strop": strop, "a": a})["f"]

    with pytest.raises(strop.Error, match=r"body\.py:3:5: error: Python's `return`"):
        strop.compute([4], load("return 1"))
    assert strop.compute([4], load("strop.return_(1)")).body.name == "select"


@pytest.mark.parametrize("value", ["i", "7"])
def test_a_return_is_found_in_code_that_has_no_file(a, value):
    def body(statement):
        block = f"    with strop.if_(a[i] > 5):\n      {statement}\n"
        text = f"def f(i):\n  for _ in 'x':\n{block}  return 0"
        names = {"strop": strop, "a": a}
        exec(text, names)
        return names["f"]

    with pytest.raises(strop.Error, match=r"^<string>:3:\d+: error: Python's `return`"):
        strop.compute([4], body(f"return {value}"))
    assert strop.compute([4], body(f"strop.return_({value})")).body.name == "select"


def test_assigning_to_a_variables_name_is_refused(a):
    count = strop.local(0)
    with refusal("use `count.value = ...`", line=0), strop.if_(a[0] > 0):
        count = 1
    assert count == 1


def test_assigning_in_a_block_to_a_name_that_is_read_after_it_is_refused(a):
    def clipped(i):
        value = a[i]
        with strop.if_(value > 2):
            value = 2
        return value + 1

    def doubled(i):
        value = a[i]
        with strop.for_(3):
            value *= 2
        return strop.compute([1], lambda _: value)[0]

    def total(i):
        value = 0
        with strop.for_(i) as j:
            value += a[j]
        value = value + 1
        return 2 * value

    for body in (clipped, doubled, total):
        with pytest.raises(strop.Error, match="`value` is assigned in this block") as raised:
            strop.compute([4], body)
        assert str(raised.value).startswith(f"{__file__}:{body.__code__.co_firstlineno + 2}:")


def test_a_block_may_reuse_a_name_and_count_on_the_host(k, a):
    value, stores = a[1], 0
    with strop.if_(value > 0):
        value = value + 4
        a[0] = value
        stores += 1
    with strop.else_():
        value = 9
        a[0] = value
        stores += 1
    a[1] = stores
    assert after_a_call(k, a) == [5, 2, 2, 3]


def test_a_name_can_serve_for_another_variable(k, a):
    for _ in range(2):
        with strop.for_(4) as i:
            kept = strop.local(a[i])
            a[i] = kept + 1
    with strop.for_(4) as i:
        kept = a[i]
        a[i] = 2 * kept
    assert after_a_call(k, a) == [4, 6, 8, 10]


def test_a_name_that_held_another_kernels_variable_is_free(k, a):
    with strop.Builder():
        kept = strop.local(0)
    with strop.for_(4) as i:
        kept = a[i]
        a[i] = 2 * kept
    assert after_a_call(k, a) == [0, 2, 4, 6]


def test_a_body_cannot_leave_a_block_open(k, a):
    with contextlib.ExitStack() as nest:
        with refusal("reverse order"):
            strop.compute([4], lambda i: nest.enter_context(strop.for_(4)))
        nest.pop_all()
    a[0] = 7
    assert after_a_call(k, a) == [7, 1, 2, 3]


def test_a_value_ends_with_its_block(a):
    with strop.if_(a[0] > 0):
        value = a[1] + 1
    with refusal("was made in a body that has ended"):
        a[0] = value


def test_a_def_cannot_call_itself(a):
    @strop.def_
    def endless(x):
        return endless(x - 1)

    with refusal("`endless` calls itself", line=-2):
        endless(a[0])


def test_nothing_of_another_kernel_can_be_used(k, a):
    value, axis, variable, block = a[0], strop.reduce_axis(4), strop.local(0), strop.for_(4)
    foreign = "belongs to another builder"
    with strop.Builder(np.int32) as other:
        b = strop.placeholder([4])
        with refusal(foreign):
            b[0] = value
        with refusal(foreign):
            b[0] + value
        with refusal(foreign):
            a[0] = 1
        with refusal(foreign):
            variable += 1
        with refusal(foreign):
            strop.sum(1, axis)
        with refusal(foreign, line=0), block:
            pass
        with refusal(foreign):
            other.function("f", [a, b])


def test_the_language_needs_a_builder():
    with strop.Builder():
        a = strop.placeholder([4])
    with refusal("inside `with strop.Builder()`"):
        strop.var("n")
    with refusal("inside `with strop.Builder()`"):
        a[0] = 1


def test_a_builder_serves_one_thread(k):
    with ThreadPoolExecutor(1) as pool:
        copied = pool.submit(contextvars.copy_context().run, lambda: strop.var("n"))
        entered = pool.submit(lambda: k.__enter__())
    assert "inside `with strop.Builder()`" in str(copied.exception())
    assert "in use already" in str(entered.exception())


def test_threads_build_side_by_side():
    types = [np.int8, np.int32, np.float32, np.float64]
    in_step = threading.Barrier(len(types), timeout=60)

    def build(dtype, amount):
        with strop.Builder(dtype) as k:
            in_step.wait()
            a = strop.placeholder([3])
            with strop.for_(3) as i:
                in_step.wait()
                a[i] += amount
                in_step.wait()
        return k.function("f", [a])(np.zeros(3, dtype)).tolist()

    with ThreadPoolExecutor(len(types)) as pool:
        assert list(pool.map(build, types, [1, 2, 3, 4])) == [[n] * 3 for n in (1, 2, 3, 4)]
