// A program written against release 0.1, which uses each of its public C++ names.
#include <strop/strop.h>

#include <array>
#include <atomic>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>

using namespace strop::dsl;

namespace {

using Reals = std::vector<double>;
using Wholes = std::vector<int64_t>;
using Names = std::vector<std::string>;

int failures = 0;

void expect(bool holds, Where where = Where::current()) {
  if (holds) return;
  std::fprintf(stderr, "%s:%u: this does not hold\n", where.file_name(), where.line());
  ++failures;
}

template <typename F>
void expect_error(F f, Where where = Where::current()) {
  try {
    f();
  } catch (const Error&) {
    return;
  }
  expect(false, where);
}

bool contains(const std::string& text, const std::string& part) {
  return text.find(part) != std::string::npos;
}

template <typename T>
std::string printed(const T& value) {
  return (std::ostringstream() << value).str();
}

std::vector<Buffer> run(const Function& function, const std::vector<Argument>& inputs) {
  return Kernel(Schedule::naive(function), Target()).run(inputs);
}

void types_and_errors() {
  static_assert(Element<float> && !Element<std::string>);
  static_assert(type_of<bool>() == Bool && type_of<float>() == float32);
  static_assert(type_of<double>() == float64 && type_of<uint16_t>() == UInt(16));
  static_assert(Type(Type::Kind::Int, 24, 10) == Fixed(24, 10) && Int(8) == Fixed(8, 0));
  static_assert(UFixed(9, 3).kind() == Type::Kind::UInt && UFixed(9, 3).fraction() == 3);
  static_assert(float16.kind() == Type::Kind::Float && float16.bits() == 16);
  static_assert(bfloat16.kind() == Type::Kind::BFloat && Bool.kind() == Type::Kind::Bool);
  expect(Int(17).bytes() == 4 && to_string(Fixed(24, 10)) == "fixed24_10");
  expect(printed(UInt(13)) == "uint13");

  try {
    Int(65, Where("mine.dsl", 3, 7));
    expect(false);
  } catch (const Error& error) {
    const std::runtime_error& base = error;
    expect(base.what() == "mine.dsl:3:7: error: " + error.cause());
    expect(error.where().line() == 3 && error.where().column() == 7);
  }
  expect(Error("mine", Where::current()).cause() == "mine");
}

void buffers() {
  const Buffer zeros(Int(16), {2, 3});
  expect(zeros.type() == Int(16) && zeros.shape() == Wholes{2, 3} && zeros.size() == 6);
  expect(zeros.size_bytes() == 12 && Buffer::like(zeros).to_int64() == Wholes(6));
  expect(Buffer::from_float64(Fixed(12, 2), {1.8, -0.5}, {2}).to_float64() == Reals{1.75, -0.5});
  expect(Buffer::from_int64(UInt(4), {17, 3}, {2}).to_int64() == Wholes{1, 3});

  std::array<float, 2> memory{1, 2};
  const Buffer view = Buffer::view(memory.data(), {2});
  const Buffer clone = view.clone();
  view.elements<float>()[1] = 7;
  expect(memory[1] == 7 && clone.elements<const float>()[1] == 2);
  expect(Buffer::view(float32, view.mutable_data(), {2}).data() == memory.data());
  expect(Buffer::view(float32, view.data(), {2}).is_read_only() && !view.is_read_only());
}

void operators() {
  Builder k(Int(32));
  const Scalar a = k.scalar("a");
  const Scalar b = k.scalar("b");
  const auto all = [&] {
    return std::vector<Expr>{a + b,
                             a - b,
                             a * b,
                             a / b,
                             a % b,
                             -a,
                             truncdiv(a, b),
                             truncmod(a, b),
                             a == b,
                             a != b,
                             a<b, a <= b, a>
                                 b,
                             a >= b,
                             !(a < b),
                             a < b && b < 0,
                             abs(a),
                             sign(a),
                             min(a, b),
                             a < b || b < 0,
                             max(a, b),
                             a / (b - 2),
                             cast(UInt(8), a),
                             select(a < b, 5, 6),
                             min_value(Int(8)),
                             max_value(Int(8))};
  };
  std::vector<Tensor> arguments = k.compute({}, all);
  arguments.insert(arguments.begin(), {a, b});
  Wholes got;
  for (const Buffer& each : run(k.function("all", arguments), {-7, 2})) {
    got.push_back(each.to_int64().at(0));
  }
  expect(got == Wholes{-5, -9, -14, -4, 1,  7,  -3, -1, 0, 1,   1, 1,    0,
                       0,  0,  0,   7,  -1, -7, 1,  2,  0, 249, 5, -128, 127});
}

void functions() {
  Builder k;
  const Scalar x = k.scalar();
  const Scalar y = k.scalar();
  // clang-format off
  const std::vector<std::pair<Expr, double>> cases{
      {acos(x), std::acos(0.625)},   {acosh(y), std::acosh(2.5)},   {asin(x), std::asin(0.625)},
      {asinh(x), std::asinh(0.625)}, {atan(x), std::atan(0.625)},   {atanh(x), std::atanh(0.625)},
      {cbrt(x), std::cbrt(0.625)},   {cos(x), std::cos(0.625)},     {cosh(x), std::cosh(0.625)},
      {erf(x), std::erf(0.625)},     {erfc(x), std::erfc(0.625)},   {exp(x), std::exp(0.625)},
      {exp2(x), std::exp2(0.625)},   {expm1(x), std::expm1(0.625)}, {lgamma(x), std::lgamma(0.625)},
      {log(x), std::log(0.625)},     {log10(x), std::log10(0.625)}, {log1p(x), std::log1p(0.625)},
      {log2(x), std::log2(0.625)},   {sin(x), std::sin(0.625)},     {sinh(x), std::sinh(0.625)},
      {sqrt(x), std::sqrt(0.625)},   {tan(x), std::tan(0.625)},     {tanh(x), std::tanh(0.625)},
      {tgamma(x), std::tgamma(0.625)},       {exp10(x), std::pow(10, 0.625)},
      {atan2(x, y), std::atan2(0.625, 2.5)}, {hypot(x, y), std::hypot(0.625, 2.5)},
      {pow(x, y), std::pow(0.625, 2.5)},     {rsqrt(x), 1 / std::sqrt(0.625)},
      {sigmoid(x), 1 / (1 + std::exp(-0.625))},
      {ceil(y), 3}, {floor(-y), -3}, {trunc(-y), -2}, {round(y), 2}, {round_away(y), 3},
      {rint(y), 2}, {fabs(-x), 0.625}, {copysign(x, -y), -0.625}, {fdim(y, x), 1.875},
      {fmax(x, y), 2.5}, {fmin(x, y), 0.625}, {fmod(y, 1.5), 1}, {remainder(y, 1.5), -0.5},
      {fma(x, y, 1), 2.5625}, {tf32(y + 1e-4), 2.5}, {(nextafter(y, 3) - y) * (1 << 22), 1}};
  // clang-format on
  std::vector<Tensor> arguments{x, y};
  for (const auto& each : cases) arguments.push_back(k.compute({}, [&] { return each.first; }));
  const std::vector<Buffer> got = run(k.function("all", arguments), {0.625, 2.5});
  for (size_t i = 0; i < cases.size(); ++i) {
    if (std::abs((got.at(i).to_float64().at(0) / cases[i].second) - 1) <= 2e-6) continue;
    std::fprintf(stderr, "%s is wrong\n", to_string(cases[i].first).c_str());
    expect(false);
  }
}

void tensors() {
  Builder k;
  const Expr n = k.var("n");
  Options options("A", float64);
  expect(options.name == "A" && options.type == float64 && options.axes.empty());
  const Tensor a = k.placeholder(Shape{n, 2}, options);
  expect(a.name() == "A" && a.type() == float64 && a.rank() == 2 && a.shape()[0].same_as(n));
  expect(to_integer(a.shape()[1]) == 2 && to_integers({3, Expr(7) / 2}) == Wholes{3, 3});
  expect_error([&] { to_integer(n); });

  const Tensor e = k.compute(a.shape(), [&](const Indices& at) { return exp(a(at)); });
  const Expr body = e.body();
  expect(body.kind() == Expr::Kind::Call && body.name() == "exp" && body.type() == float64);
  expect(body.operands().at(0).kind() == Expr::Kind::Read && printed(body) == to_string(body));
  expect(n.kind() == Expr::Kind::Variable && Expr(1).kind() == Expr::Kind::Constant);
  const Operand operand = n;
  expect(operand.expr.same_as(n) && operand.where.line() == __LINE__ - 1);

  const Tensor table = k.const_tensor(Values{{1, 2}, {3, 4}}, Int(8));
  const Tensor listed = k.copy(std::vector<int>{10, 20}, {"listed", Int(32)});
  const Tensor held = k.const_tensor(Buffer(std::vector<float>{100, 200}));
  const auto total = [&](const Expr& i, const Expr& j) {
    const Reference element = a[i][j];
    return element + table(1, j) + listed(j) + held(j);
  };
  const Tensor b = k.compute(a.shape(), total, {"B", float32, {"row", "column"}});
  const Function twice =
      Notation("def f(float(R,C) X, float s) -> (Y) { Y(r,c) = s * X(r,c) }").function();
  const Tensor c = k.apply(twice, {Input(k.copy(b)), 2}, "C");
  const Tensor d = k.apply_all(op("transpose"), {c}, {"D"}).at(0);
  const Function f = k.function("f", {a, b, d});
  expect(Schedule::naive(f).on("B").loops() == Names{"row", "column"} && d.name() == "D");
  const Buffer result = run(f, {Buffer(Reals{1, 2}, {1, 2})}).at(1);
  expect(result.shape() == Wholes{2, 1} && result.to_float64() == Reals{228, 452});
}

void reductions() {
  Builder k(Int(8));
  const Tensor x = k.placeholder({4}, "X");
  const Axis r = k.reduce_axis(4, "r");
  const Range range{.begin = 1, .end = 3};
  const Axis middle = k.reduce_axis(range);
  expect(sum(x(r), r).kind() == Expr::Kind::Reduction);

  const auto add = [](const Expr& a, const Expr& b) { return a + b; };
  const Reducer digits({0}, [](const Expr& number, const Expr& v) { return (10 * number) + v; });
  const Reducer squares({0}, [](const Expr& total, const Expr& v) { return total + (v * v); }, add);
  std::vector<Tensor> arguments = k.compute({}, [&] {
    return std::vector<Expr>{sum(50 * x(r), r, Int(32)),
                             sum(x(r) * x(middle), Axes{r, middle}),
                             prod(x(r), r, Int(32)),
                             reduce_min(x(r), r),
                             reduce_max(x(middle), middle),
                             argmin(x(r), r),
                             argmax(x(r), r),
                             digits(x(r), r)[0],
                             squares({x(r)}, r)[0],
                             Reducer::commutative({0}, add)(x(middle), middle)[0]};
  });
  arguments.insert(arguments.begin(), x);
  Wholes got;
  for (const Buffer& each :
       run(k.function("f", arguments), {Buffer(std::vector<int8_t>{3, 1, 4, 5})})) {
    got.push_back(each.to_int64().at(0));
  }
  expect(got == Wholes{650, 65, 60, 1, 4, 1, 3, 3145, 51, 5});
}

void statements() {
  Builder k(Int(32));
  const Tensor starts = k.placeholder({3}, "starts");
  const Def<Expr(Expr)> next = k.def_("next", [&](Expr v) {  // NOLINT(performance-*)
    k.if_(v % 2 == 0, [&] { k.return_(v / 2); });
    return (3 * v) + 1;
  });
  const Tensor steps = k.compute({3}, [&](const Expr& i) {
    Local value = k.local(starts(i));
    Local count = k.local(0, Int(16));
    expect(count.type() == Int(16));
    k.while_([&] { return value > 1; },
             [&] {
               value = next(value);
               count += 1;
             });
    k.return_(cast(Int(32), count));
  });                                                                      // 8, 16, 0
  k.update(steps, [&](const Expr& i) { return steps(i) + i; }, {"each"});  // 8, 17, 2
  k.mutate({3}, [&](const Expr& i) {
    k.if_(i == 0, [&] { k.return_(); }).elif_(i == 1, [&] { steps(i) -= 2; }).else_([&] {
      steps(i) *= 10;
    });
    steps(i) /= 2;
    steps(i) %= 6;
    steps(i) += 100;
  });  // 8, 101, 104
  Local v = k.local(9);
  k.for_(
      0, 5,
      [&](const Expr& i) {
        k.if_(i == 2, [&] { k.break_(); });
        v *= 7;
        v -= 2;
        v /= 2;
        v %= 20;
      },
      "round");  // 10, then 14
  const Tensor last = k.placeholder({1}, "last");
  last(0) = v;
  const Buffer slot(Int(32), {1});
  const Buffer result(Int(32), {3});
  Module({k.function("f", {starts, steps, last})})
      .kernel("f")({Buffer(std::vector{6, 7, 1}), result, slot});
  expect(result.to_int64() == Wholes{8, 101, 104} && slot.to_int64() == Wholes{14});
}

void notation() {
  std::ofstream("two.tc") << "def scale(float(N) X, float s) -> (Y) {{ Y(i) = X(i) * s * {by} }}\n"
                             "def fold(float(N) X) -> (Y) {{ Y(i) += X(i + 1) }}\n";
  const Notation source = Notation::read("two.tc", Defines{{"by", "3"}});
  const Function scale = source.function("scale").renamed("triple");
  expect(source.functions().size() == 2 && scale.name() == "triple");
  const Notation slip("def slip(float(N) X) -> (Y) { Y(i) = i > 0 ? X(i - 1) : 0.0 }");
  expect(source.warnings("scale").empty() && !slip.warnings().empty());
  expect(scale.sizes() == Names{"N"} && contains(to_string(scale), "triple"));
  expect(printed(scale) == to_string(scale));
  expect(run(scale, {Buffer(std::vector<float>{1, 2}), 2}).at(0).to_float64() == Reals{6, 12});

  const std::vector<Parameter> all = scale.parameters();
  expect(all.at(0).name == "X" && all[0].type == float32 && all[0].shape == Names{"N"});
  expect(all[0].kind == Parameter::Kind::Input && all.at(1).kind == Parameter::Kind::Scalar);
  expect(all.at(2).kind == Parameter::Kind::Output);
  const Function fold = source.function("fold");
  expect(fold.parameters().at(1).kind == Parameter::Kind::InOut);
  const Shapes shapes = fold.infer({.sizes = {}, .parameters = {{"X", {5}}}});
  expect(shapes.sizes == Sizes{{"N", 5}} && shapes.parameters.at("Y") == Wholes{4});
  expect(op("matmul", {{"type", "float16"}}).parameters().at(0).type == float16);
}

Buffer left() { return {std::vector<float>{1, 2, 3, 4, 5, 6}, {2, 3}}; }
Buffer right() { return {std::vector<float>{1, 0, 0, 1, 2, 2}, {3, 2}}; }
Reals product() { return {7, 8, 16, 17}; }

void schedules() {
  const Function f = Notation(R"(def dense(float(M,K) A, float(K,N) B) -> (Y) {
    half(m,k) = A(m,k) / 2
    C(m,n) +=! half(m,k) * B(k,n)
    Y(m,n) = 2 * C(m,n)
  })")
                         .function();
  const Sizes sizes{{"M", 2}, {"K", 3}, {"N", 2}};
  const Schedule plain = Schedule::naive(f, sizes);
  expect(plain.function().name() == "dense" && plain.sizes() == sizes);
  expect(plain.stages() == Names{"half", "C", "Y"} && plain.loops() == Names{"m", "n"});
  expect_error([&] { plain.on("C").parallel("k").check(); });

  // clang-format off
  const Schedule tiled = plain.on("half").compute_inline()
      .on("Y").split("m", 2, "mo", "mi").parallel("mo")
      .on("C").compute_at("Y", "mo").split("n", 8, "no", "ni").reorder({"no", "k", "m", "ni"})
      .unroll("m").unroll("k", 2).vectorize("ni").accumulate_at("no").pack("A", "no").layout("B")
      .prefetch("A", "k", "k", 1);
  // clang-format on
  tiled.check();
  expect(tiled.loops() == Names{"no", "k", "m", "ni"} && printed(tiled) == to_string(tiled));
  const Schedule parsed = Schedule::parse(f, to_string(tiled), sizes);
  expect(to_string(parsed) == to_string(tiled) && contains(printed(parsed), "C: layout B"));

  const Target target("cpu", 2);
  for (const Schedule& each :
       {parsed, plain.fuse("m", "n", "mn").on("C").rfactor("k", 2, "P"),
        Schedule::default_for(f, target, sizes), Schedule::random(f, 1, target, sizes)}) {
    expect(Kernel(each, target).run({left(), right()}).at(0).to_float64() == product());
  }
  const Kernel bound = Kernel(tiled.with_constants({"B"}), target).bind({{"B", right()}});
  expect(bound.run({left()}).at(0).to_float64() == product());
}

void modules() {
  const Target target("cpu:sse2", 3);
  expect(target.name() == "cpu:sse2" && target.threads() == 3 && target.is_available());
  expect(!target.is_gpu() && target.stream() == nullptr && !Target("cpu:neon").is_available());

  const Function iota =
      Notation("def iota() -> (int32(N) Y) { Y(i) = i where i in 0:N }").function();
  const Module module(std::vector<Module::Entry>{Schedule::naive(op("matmul")), iota}, target);
  expect(module.target().name() == "cpu:sse2" && module.names().size() == 2);
  expect(module.kernel("iota").run({}, {{"N", 3}}).at(0).to_int64() == Wholes{0, 1, 2});
  expect_error([&] { module.kernel("absent"); });

  const Kernel matmul = module.kernel("matmul");
  expect(matmul.function().name() == "matmul" && matmul.schedule().sizes().empty());
  expect_error([&] { matmul.run({left(), left()}); });
  const Buffer a = left();
  const Buffer b = right();
  const Buffer c(float32, {2, 2});
  matmul.call_packed(std::array{a.mutable_data(), b.mutable_data(), c.mutable_data()},
                     std::array<int64_t, 3>{2, 3, 2});
  expect(c.to_float64() == product());
  expect(contains(matmul.source(Code::Loops), "for") && contains(matmul.source(Code::Asm), "mul"));
  expect(contains(matmul.source(Code::Llvm), "define"));

  Module(std::vector{iota}, target).export_library("dist", "mine");
  expect(std::filesystem::exists("dist/lib/libmine.so"));
}

void gpus() {
  const Target gpu("opencl");
  const Schedule schedule = Schedule::naive(op("neg")).split("i", 2, "block", "thread");
  const Kernel neg(schedule.bind("block", "blockIdx.x").bind("thread", "threadIdx.x"), gpu);
  expect(gpu.is_gpu() && contains(neg.source(Code::OpenCl), "kernel"));

  const Buffer host(std::vector<float>{1, 2, 3});
  const DeviceBuffer x(gpu, host);
  const DeviceBuffer y = DeviceBuffer::like(x);
  neg({x, y});
  gpu.synchronize();
  expect(y.to_host().to_float64() == Reals{-1, -2, -3});
  expect(y.type() == float32 && y.shape() == Wholes{3} && y.target().name() == gpu.name());

  const DeviceBuffer z(gpu, float32, {3});
  x.copy_from(Buffer(std::vector<float>{4, 5, 6}));
  neg.call_on(gpu.stream(), {DeviceBuffer::view(gpu, float32, x.handle(), {3}), z});
  z.copy_to(host);
  expect(host.to_float64() == Reals{-4, -5, -6});
  expect(Target::on_stream("opencl", gpu.stream()).stream() == gpu.stream());

  const ShareOptions options{.pad = 8, .buffers = 2, .transposed = false};
  // clang-format off
  const Schedule warp = Schedule::naive(op("matmul", {{"type", "float16"}}))
      .split("m", 16, "mb", "m").split("n", 16, "nb", "n").split("k", 16, "ko", "k")
      .reorder({"mb", "nb", "ko", "m", "n", "k"}).bind("mb", "blockIdx.y").bind("nb", "blockIdx.x")
      .tensorize("m", "n", "k").share("A", "ko", options).share("B", "ko", options);
  // clang-format on
  const Kernel cores(warp, Target("cuda:sm_80"));
  expect(contains(cores.source(Code::Cuda), "mma") && contains(cores.source(Code::Ptx), "mma"));
}

void tuning() {
  const std::atomic<bool> stop = false;
  TuneProgress last;
  int lines = 0;
  const TuneOptions options{.target = Target("cpu", 1),
                            .cold_cache = false,
                            .constants = {"B"},
                            .sizes = {{"M", 2}},
                            .inputs = {{"B", right()}},
                            .seconds = 600,
                            .trials = 1,
                            .seed = 7,
                            .database = "tuned.db",
                            .progress = [&](const TuneProgress& now) { last = now; },
                            .log = [&](const std::string& /*line*/) { ++lines; },
                            .notice = [](const std::string& line) { std::puts(line.c_str()); },
                            .stop = &stop};
  const TuneResult result = tune(op("matmul"), options);
  expect(result.trials == 1 && result.failures == 0 && result.seconds > 0);
  expect(result.default_seconds > 0 && lines > 0 && std::filesystem::exists("tuned.db"));
  expect(last.trials == 1 && last.failures == 0 && last.elapsed_seconds > 0);
  expect(last.best_seconds > 0 && last.seconds_left < 600 && last.trials_left == 0);
  const Kernel tuned = Module({result.schedule}).kernel("matmul");
  expect(tuned.run({left(), right()}).at(0).to_float64() == product());
}

}  // namespace

int main() {
  std::string folder = std::filesystem::temp_directory_path() / "strop-client-XXXXXX";
  if (mkdtemp(folder.data()) == nullptr) return 1;
  std::filesystem::current_path(folder);
  for (const auto part : {types_and_errors, buffers, operators, functions, tensors, reductions,
                          statements, notation, schedules, modules, gpus, tuning}) {
    part();
  }
  std::filesystem::remove_all(folder);
  return failures == 0 ? 0 : 1;
}
