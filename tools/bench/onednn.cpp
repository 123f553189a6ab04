// oneDNN 3, through its C interface. Its handles are opaque, so here they are all `void*`.

#include "tools/bench/contender.h"
#include "tools/bench/shared_library.h"

namespace strop::bench {
namespace {

// These numbers are part of the ABI of libdnnl.so.3.
constexpr int kCpuEngine = 1;
constexpr unsigned kInOrderStream = 1;
constexpr int kFloat32 = 3;
constexpr int kForwardInference = 96;
constexpr unsigned kUseScaleAndShift = 2 | 4;
constexpr int kSoftmaxAccurate = 0x30000;
enum class Role : int { Source = 1, Destination = 17, Weights = 33, Scale = 51, Shift = 52 };

struct ExecutionArgument {
  Role role;
  void* memory;
};

using Handle = std::shared_ptr<void>;
using Dimensions = std::vector<int64_t>;

struct Operand {
  Role role;
  Handle layout;
  float* data;
};

class OneDnn : public Contender {
 public:
  explicit OneDnn(const std::string& prefix)
      : library_(prefix + "/lib/libdnnl.so.3"),
        engine_(create("engine", "engine_create", kCpuEngine, size_t{0})),
        stream_(create("stream", "stream_create", engine_.get(), kInOrderStream)) {}

  std::string name() const override { return "oneDNN"; }

  std::string description() const override {
    const int* version = library_.function<const int*()>("dnnl_version")();
    return fmt::format("version {}.{}.{}", version[0], version[1], version[2]);
  }

  std::vector<Route> routes(const Case& item, const Buffers& buffers) const override {
    if (item.is_elementwise()) return {};
    if (item.is_matmul()) return {matmul(item, buffers), sgemm(item, buffers)};
    return {item.operation == Operation::Softmax ? softmax(item, buffers)
                                                 : layernorm(item, buffers)};
  }

 private:
  /// Calls `dnnl_FUNCTION`, which makes an object that `dnnl_KIND_destroy` frees.
  template <typename... Arguments>
  Handle create(const std::string& kind, const std::string& function,
                Arguments... arguments) const {
    void* handle = nullptr;
    const int status =
        library_.function<int(void**, Arguments...)>("dnnl_" + function)(&handle, arguments...);
    if (status != 0) throw Error("dnnl_{} returned {}", function, status);
    return {handle, library_.function<int(void*)>("dnnl_" + kind + "_destroy")};
  }

  Handle layout(const Dimensions& shape, const Dimensions& strides) const {
    return create("memory_desc", "memory_desc_create_with_strides", static_cast<int>(shape.size()),
                  shape.data(), kFloat32, strides.data());
  }

  Handle row_major(int64_t rows, int64_t columns) const {
    return layout({rows, columns}, {columns, 1});
  }

  template <typename... Arguments>
  Handle describe(const std::string& operation, Arguments... arguments) const {
    return create("primitive_desc", operation + "_primitive_desc_create", engine_.get(),
                  arguments..., /*attributes=*/nullptr);
  }

  Route primitive_route(const Handle& description, const std::vector<Operand>& operands) const {
    std::vector<Handle> memories;
    std::vector<ExecutionArgument> arguments;
    for (const Operand& operand : operands) {
      memories.push_back(
          create("memory", "memory_create", operand.layout.get(), engine_.get(), operand.data));
      arguments.push_back({operand.role, memories.back().get()});
    }
    const Handle primitive = create("primitive", "primitive_create", description.get());
    auto* execute = library_.function<int(void*, void*, int, const ExecutionArgument*)>(
        "dnnl_primitive_execute");
    // On a CPU with OpenMP it returns when it is done, so there is no stream to wait for.
    return {"primitive", [=, stream = stream_, kept_alive = memories] {
              execute(primitive.get(), stream.get(), arguments.size(), arguments.data());
            }};
  }

  Route matmul(const Case& item, const Buffers& buffers) const {
    const Handle a = row_major(item.rows, item.depth);
    const Handle b = item.operation == Operation::Matmul
                         ? row_major(item.depth, item.columns)
                         : layout({item.depth, item.columns}, {1, item.depth});
    const Handle c = row_major(item.rows, item.columns);
    return primitive_route(describe("matmul", a.get(), b.get(), /*bias=*/nullptr, c.get()),
                           {{Role::Source, a, buffers.input(0)},
                            {Role::Weights, b, buffers.input(1)},
                            {Role::Destination, c, buffers.output().data()}});
  }

  Route sgemm(const Case& item, const Buffers& buffers) const {
    auto* gemm =
        library_.function<int(char, char, int64_t, int64_t, int64_t, float, const float*, int64_t,
                              const float*, int64_t, float, float*, int64_t)>("dnnl_sgemm");
    const bool plain = item.operation == Operation::Matmul;
    return {"sgemm", [=, a = buffers.input(0), b = buffers.input(1), c = buffers.output().data()] {
              gemm('N', plain ? 'N' : 'T', item.rows, item.columns, item.depth, 1, a, item.depth, b,
                   plain ? item.columns : item.depth, 0, c, item.columns);
            }};
  }

  Route layernorm(const Case& item, const Buffers& buffers) const {
    const Handle rows = row_major(item.rows, item.columns);
    const Handle row = layout({item.columns}, {1});
    return primitive_route(describe("layer_normalization_forward", kForwardInference, rows.get(),
                                    rows.get(), /*statistics=*/nullptr, 1e-5F, kUseScaleAndShift),
                           {{Role::Source, rows, buffers.input(0)},
                            {Role::Scale, row, buffers.input(1)},
                            {Role::Shift, row, buffers.input(2)},
                            {Role::Destination, rows, buffers.output().data()}});
  }

  Route softmax(const Case& item, const Buffers& buffers) const {
    const Handle rows = row_major(item.rows, item.columns);
    return primitive_route(describe("softmax_forward", kForwardInference, kSoftmaxAccurate,
                                    rows.get(), rows.get(), /*axis=*/1),
                           {{Role::Source, rows, buffers.input(0)},
                            {Role::Destination, rows, buffers.output().data()}});
  }

  SharedLibrary library_;
  Handle engine_;
  Handle stream_;
};

}  // namespace

std::unique_ptr<Contender> load_onednn(const std::string& prefix) {
  return std::make_unique<OneDnn>(prefix);
}

}  // namespace strop::bench
