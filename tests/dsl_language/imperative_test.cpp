#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "tests/dsl_language/support.h"

namespace strop::dsl {
namespace {

using testing::ElementsAre;

Expr plus_one(const Expr& value) { return value + 1; }

struct NamedBody {
  Tensor a;
  Expr operator()(const Expr& x) const { return a[x] + 1; }
};

/// Each gives the tensor that holds `a[x] + 1`.
std::map<std::string, std::function<Tensor(Builder&, const Tensor&)>> ways_to_add_one() {
  return {
      {"lambda",
       [](Builder& k, const Tensor& a) {
         return k.compute(a.shape(), [&](const Expr& x) { return a[x] + 1; });
       }},
      {"value_helper",
       [](Builder& k, const Tensor& a) {
         return k.compute(a.shape(), [&](const Expr& x) { return plus_one(a[x]); });
       }},
      {"index_helper",
       [](Builder& k, const Tensor& a) {
         const auto helper = [&](const Expr& x) { return a[x] + 1; };
         return k.compute(a.shape(), [&](const Expr& x) { return helper(x); });
       }},
      {"named", [](Builder& k, const Tensor& a) { return k.compute(a.shape(), NamedBody{a}); }},
      {"named_on_indices",
       [](Builder& k, const Tensor& a) {
         const Tensor successors = k.compute({10}, plus_one);
         return k.compute(a.shape(), [&](const Expr& x) { return successors[a[x]]; });
       }},
      {"returning",
       [](Builder& k, const Tensor& a) {
         return k.compute(a.shape(), [&](const Expr& x) { k.return_(a[x] + 1); });
       }},
      {"defined",
       [](Builder& k, const Tensor& a) {
         const auto f = k.def_("f", [&](const Tensor& t, const Expr& x) { k.return_(t[x] + 1); });
         return k.compute(a.shape(), [&](const Expr& x) { return f(a, x); });
       }},
      {"nested",
       [](Builder& k, const Tensor& a) {
         return k.compute(a.shape(),
                          [&](const Expr& x) { return k.compute(a.shape(), NamedBody{a})[x]; });
       }},
      {"nested_returning",
       [](Builder& k, const Tensor& a) {
         return k.compute(a.shape(), [&](const Expr& x) {
           const Tensor inner = k.compute(a.shape(), [&](const Expr& y) { k.return_(a[y] + 1); });
           k.return_(inner[x]);
         });
       }},
      {"updated",
       [](Builder& k, const Tensor& a) {
         const Tensor b = k.placeholder(a.shape());
         k.update(b, [&](const Expr& x) { return a[x] + 1; });
         return b;
       }},
      {"mutated",
       [](Builder& k, const Tensor& a) {
         const Tensor b = k.placeholder(a.shape());
         k.mutate(a.shape(), [&](const Expr& x) { b[x] = a[x] + 1; });
         return b;
       }},
  };
}

TEST(Bodies, EveryWayToAddOneAgrees) {
  const Ints values = random_digits(10);
  for (const auto& [name, build] : ways_to_add_one()) {
    Builder k(kInt);
    const Tensor a = k.placeholder({10});
    EXPECT_EQ(output<int32_t>(k.function(name, {a, build(k, a)}), {Buffer(values)}, {10}),
              tabulated(10, [&](size_t x) { return values[x] + 1; }))
        << name;
  }
}

TEST(Bodies, EachArmReturnsItsOwnValue) {
  for (const Extents& shape : {Extents{10}, Extents{10, 10, 10}}) {
    Builder k(kInt);
    const Tensor a = k.placeholder({shape.begin(), shape.end()});
    const Tensor b = k.compute(a.shape(), [&](const Indices& at) {
      k.if_(a(at) > 5, [&] { k.return_(at[0]); });
      k.else_([&] { k.return_(0); });
    });
    EXPECT_EQ(b.body().name(), "select");

    const size_t inner = shape.size() == 1 ? 1 : 100;
    const Ints values = random_digits(10 * inner);
    EXPECT_EQ(output<int32_t>(k.function("arms", {a, b}), {Buffer(values, shape)}, shape),
              tabulated(values.size(), [&](size_t i) {
                return static_cast<int32_t>(values[i] > 5 ? i / inner : 0);
              }));
  }
}

TEST(Bodies, MutateCountsOnTopOfWhatItsArgumentHeld) {
  Builder k(kInt);
  const Tensor a = k.placeholder({10, 10});
  const Tensor b = k.placeholder({10});
  k.mutate({10}, [&](const Expr& x) {
    k.for_(0, 10, [&](const Expr& y) { k.if_(a[x][y] > 5, [&] { b[x] += 1; }); });
  });
  const Function function = k.function("count", {a, b});
  EXPECT_EQ(function.parameters()[1].kind, Parameter::Kind::InOut);

  const Ints values = random_digits(100);
  Ints expected = random_digits(10, 2);
  const Buffer counts(expected);
  compiled(function)({Buffer(values, {10, 10}), counts});
  for (size_t i = 0; i < 100; ++i) expected[i / 10] += values[i] > 5 ? 1 : 0;
  EXPECT_EQ(contents<int32_t>(counts), expected);
}

/// `flat` as lists of `length`.
template <typename T>
std::vector<std::vector<T>> rows_of(const std::vector<T>& flat, int64_t length) {
  return tabulated(flat.size() / length, [&](size_t row) {
    return std::vector<T>(flat.begin() + (row * length), flat.begin() + ((row + 1) * length));
  });
}

template <typename T>
Values nested(const std::vector<T>& flat, const Extents& shape) {
  if (shape.size() == 2) return rows_of(flat, shape[1]);
  return rows_of(rows_of(flat, shape[2]), shape[1]);
}

TEST(BakedValues, AKernelWithNoInputsAddsTwoCopies) {
  const Extents shape{10, 10, 10};
  const Ints first = random_digits(1000, 1);
  const Ints second = random_digits(1000, 2);
  Builder k(kInt);
  const Tensor a = k.copy(Buffer(first, shape));
  const Tensor b = k.copy(nested(second, shape));
  const Tensor c = k.compute(a.shape(), [&](const Indices& at) { return a(at) + b(at); });
  EXPECT_EQ(output<int32_t>(k.function("baked", {c}), {}, shape),
            tabulated(1000, [&](size_t i) { return first[i] + second[i]; }));
}

TEST(BakedValues, ACopyStartsAfreshInEachCallAndLeavesItsSourceAlone) {
  Builder k(kInt);
  const Tensor a = k.placeholder({2});
  const Tensor baked = k.copy({{1, 2}, {3, 4}});
  const Tensor own = k.copy(a);
  own(0) *= 10;
  k.update(baked, [&](const Expr& i, const Expr& j) { return baked(i, j) + own(j) + a(0); });
  const Kernel kernel = compiled(k.function("copies", {a, baked}));
  const Buffer input(Ints{5, 7});
  for (int call = 0; call < 2; ++call) {
    EXPECT_THAT(output<int32_t>(kernel, {input}, {2, 2}), ElementsAre(56, 14, 58, 16));
  }
}

/// One kernel with no inputs, whose outputs are each a constant array plus a constant list.
class ConstantSums {
 public:
  explicit ConstantSums(Extents shape)
      : shape_(std::move(shape)),
        count_(std::reduce(shape_.begin(), shape_.end(), 1L, std::multiplies())) {}

  size_t count() const { return count_; }

  template <typename T>
  void add(const Buffer& array, const std::vector<T>& list, Type result) {
    const Tensor a = k_.const_tensor(array);
    const Tensor b = k_.const_tensor(nested(list, shape_), array.type());
    outputs_.push_back(
        k_.compute(a.shape(), [&](const Indices& at) { return a(at) + b(at); }, result));
  }

  std::vector<Buffer> run() const {
    std::vector<Buffer> results;
    for (const Tensor& each : outputs_) results.push_back(poisoned(each.type(), shape_));
    compiled(k_.function("sums", outputs_))({results.begin(), results.end()});
    return results;
  }

 private:
  Extents shape_;
  size_t count_;
  Builder k_;
  std::vector<Tensor> outputs_;
};

/// Each width is a launch to build on a GPU, so there a quick run takes only the ends and those
/// round 8, 16 and 32.
std::vector<int> widths_from(int least) {
  const bool takes_all = !test_target().is_gpu() || std::getenv("STROP_FULL_TESTS") != nullptr;
  std::vector<int> widths;
  for (int bits = least; bits <= 59; ++bits) {
    const auto is_near = [&](int stored) { return std::abs(bits - stored) <= 1; };
    const bool is_edge = bits == least || bits == 59 || is_near(8) || is_near(16) || is_near(32);
    if (is_edge || takes_all) widths.push_back(bits);
  }
  return widths;
}

class Constants : public testing::TestWithParam<std::tuple<Extents, bool>> {
 protected:
  const Extents shape_ = std::get<0>(GetParam());
  const bool signed_ = std::get<1>(GetParam());
  ConstantSums sums_{shape_};
  std::mt19937_64 random_{7};

  int64_t wrapped(uint64_t raw, int bits) const {
    const uint64_t top = raw << (64 - bits);
    return signed_ ? static_cast<int64_t>(top) >> (64 - bits)
                   : static_cast<int64_t>(top >> (64 - bits));
  }

  /// Over the whole type, after its top bit alone, all bits but that, and all bits.
  std::vector<int64_t> raw_integers(int bits) {
    const uint64_t top = uint64_t{1} << (bits - 1);
    const std::vector<uint64_t> first{top, top - 1, ~uint64_t{0}};
    return tabulated(sums_.count(), [&](size_t i) {
      return wrapped(i < first.size() ? first[i] : random_(), bits);
    });
  }
};

TEST_P(Constants, IntegersOfEveryWidthAddExactlyAndWrap) {
  std::vector<std::vector<int64_t>> expected;
  for (const int bits : widths_from(6)) {
    const Type type = signed_ ? Int(bits) : UInt(bits);
    const std::vector<int64_t> a = raw_integers(bits);
    const std::vector<int64_t> b = raw_integers(bits);
    sums_.add(Buffer::from_int64(type, a, shape_), b, type);
    expected.push_back(tabulated(a.size(), [&](size_t i) { return wrapped(a[i] + b[i], bits); }));
  }
  const std::vector<Buffer> results = sums_.run();
  for (size_t i = 0; i < results.size(); ++i)
    EXPECT_EQ(results[i].to_int64(), expected[i]) << results[i].type();
}

TEST_P(Constants, FloatsAndFixedPointOfEveryWidthAddWithinTheirResolution) {
  std::vector<double> a = random_reals<double>(sums_.count(), 0, 1, 1);
  std::vector<double> b = random_reals<double>(sums_.count(), 0, 1, 2);
  // The top bit, and a sum that the type itself cannot hold.
  a[0] = b[0] = signed_ ? -8 : 15.5;
  a[1] = signed_ ? -0.3 : 8;
  sums_.add(Buffer::from_float64(float32, a, shape_), b, float32);
  const std::vector<int> widths = widths_from(10);
  for (const int bits : widths) {
    sums_.add(
        Buffer::from_float64(signed_ ? Fixed(bits, bits - 4) : UFixed(bits, bits - 4), a, shape_),
        b, float32);
  }
  const std::vector<Buffer> results = sums_.run();
  for (int i = 0; i < std::ssize(results); ++i) {
    const double tolerance = (i == 0 ? 0 : std::ldexp(2.0, 4 - widths[i - 1])) + 1e-6;
    const Floats sums = contents<float>(results[i]);
    for (size_t at = 0; at < sums.size(); ++at)
      ASSERT_NEAR(sums[at], a[at] + b[at], tolerance) << "output " << i << ", at " << at;
  }
}

INSTANTIATE_TEST_SUITE_P(Shapes, Constants,
                         testing::Combine(testing::Values(Extents{8, 8}, Extents{20, 20, 3}),
                                          testing::Bool()));

TEST(BakedValues, AStoreOfFixedPointWraps) {
  Builder k(Fixed(10, 6));
  const Tensor a = k.const_tensor({7.5, -8, 0.25});
  const Tensor b = k.compute({3}, [&](const Expr& i) { return a(i) + a(i); }, a.type());
  const Buffer result = poisoned(b.type(), {3});
  compiled(k.function("wrap", {b}))({result});
  EXPECT_THAT(result.to_float64(), ElementsAre(-1, 0, 0.5));
}

}  // namespace
}  // namespace strop::dsl
