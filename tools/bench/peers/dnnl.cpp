#include "tools/bench/peers/dnnl.h"

#include <algorithm>

namespace strop::bench {
namespace {

constexpr int kCpuEngine = 1;
constexpr unsigned kInOrderStream = 1;
constexpr int kFloat32 = 3;
constexpr int kUserScratchpad = 1;
constexpr int kQueryImplementation = 8;
constexpr int kQueryArgumentLayout = 255;
constexpr int kSoftmaxAccurate = 0x30000;
constexpr int kBinaryAdd = 0x1fff0;

struct ExecutionArgument {
  Dnnl::Role role;
  void* memory;
};

bool any_is_empty(const std::vector<Call>& calls) {
  return std::ranges::any_of(calls, [](const Call& call) { return !call; });
}

}  // namespace

Call in_sequence(std::vector<Call> calls) {
  if (any_is_empty(calls)) return {};
  return [calls = std::move(calls)] {
    for (const Call& call : calls) call();
  };
}

Dnnl::Dnnl()
    : library_("libdnnl.so.3"), engine_(create("engine", "engine_create", kCpuEngine, size_t{0})) {}

Dnnl::Handle Dnnl::strided(const Shape& shape, const Shape& strides) const {
  return create("memory_desc", "memory_desc_create_with_strides", static_cast<int>(shape.size()),
                shape.data(), kFloat32, strides.data());
}

Dnnl::Handle Dnnl::row_major(const Shape& shape) const {
  Shape strides(shape.size(), 1);
  for (size_t axis = shape.size() - 1; axis > 0; --axis) {
    strides[axis - 1] = strides[axis] * shape[axis];
  }
  return strided(shape, strides);
}

Dnnl::Handle Dnnl::formatted(const Shape& shape, Format format) const {
  return create("memory_desc", "memory_desc_create_with_tag", static_cast<int>(shape.size()),
                shape.data(), kFloat32, format);
}

/// With a scratchpad of its own, a primitive may run on any thread.
Dnnl::Handle Dnnl::attributes(std::optional<Activation> activation, float alpha) const {
  Handle attributes = create("primitive_attr", "primitive_attr_create");
  library_.function<int(void*, int)>("dnnl_primitive_attr_set_scratchpad_mode")(attributes.get(),
                                                                                kUserScratchpad);
  if (!activation) return attributes;
  const Handle post_ops = create("post_ops", "post_ops_create");
  library_.function<int(void*, Activation, float, float)>("dnnl_post_ops_append_eltwise")(
      post_ops.get(), *activation, alpha, 0);
  library_.function<int(void*, void*)>("dnnl_primitive_attr_set_post_ops")(attributes.get(),
                                                                           post_ops.get());
  return attributes;
}

Dnnl::Handle Dnnl::unless_reference(Handle description) const {
  if (!description) return nullptr;
  const char* implementation = "";
  library_.function<int(void*, int, int, const char**)>("dnnl_primitive_desc_query")(
      description.get(), kQueryImplementation, 0, &implementation);
  return std::string_view(implementation).starts_with("ref") ? nullptr : std::move(description);
}

const void* Dnnl::wanted_layout(const Handle& description, Role role) const {
  return library_.function<const void*(void*, int, Role)>("dnnl_primitive_desc_query_md")(
      description.get(), kQueryArgumentLayout, role);
}

Dnnl::Handle Dnnl::memory(const void* layout, void* data) const {
  return create("memory", "memory_create", layout, engine_.get(), data);
}

Dnnl::Handle Dnnl::own_memory(const void* layout) const {
  constexpr intptr_t kAllocate = -1;
  return create("memory", "memory_create", layout, engine_.get(), kAllocate);
}

Call Dnnl::reorder(const void* from_layout, const Handle& from, const void* to_layout,
                   const Handle& to) const {
  return execution(create("primitive_desc", "reorder_primitive_desc_create", from_layout,
                          engine_.get(), to_layout, engine_.get(), attributes().get()),
                   {{Role::Source, from}, {Role::Destination, to}});
}

Call Dnnl::execution(const Handle& description, std::vector<Argument> arguments) const {
  if (!description) return {};
  arguments.push_back({Role::Scratchpad, own_memory(wanted_layout(description, Role::Scratchpad))});
  std::vector<ExecutionArgument> plain;
  for (const Argument& argument : arguments)
    plain.push_back({argument.role, argument.memory.get()});
  const Handle primitive = create("primitive", "primitive_create", description.get());
  const Handle stream = create("stream", "stream_create", engine_.get(), kInOrderStream);
  auto* execute =
      library_.function<int(void*, void*, int, const ExecutionArgument*)>("dnnl_primitive_execute");
  // On a CPU with OpenMP it returns when it is done, so there is no stream to wait for.
  return [=, kept_alive = std::pair(engine_, std::move(arguments))] {
    execute(primitive.get(), stream.get(), plain.size(), plain.data());
  };
}

Call Dnnl::prepare(const Handle& description, const std::vector<Operand>& operands) const {
  if (!description) return {};
  auto* equal = library_.function<int(const void*, const void*)>("dnnl_memory_desc_equal");
  std::vector<Call> calls;
  std::vector<Call> afterwards;
  std::vector<Argument> arguments;
  for (const Operand& operand : operands) {
    const void* given = operand.layout.get();
    const void* wanted = wanted_layout(description, operand.role);
    const Handle outer = memory(given, operand.data);
    const Handle inner = equal(given, wanted) != 0 ? outer : own_memory(wanted);
    arguments.push_back({operand.role, inner});
    if (inner == outer) continue;
    if (operand.role == Role::Destination) {
      afterwards.push_back(reorder(wanted, inner, given, outer));
    } else if (const Call inward = reorder(given, outer, wanted, inner);
               inward && operand.constant) {
      inward();
    } else {
      calls.push_back(inward);
    }
  }
  calls.push_back(execution(description, std::move(arguments)));
  calls.insert(calls.end(), afterwards.begin(), afterwards.end());
  return in_sequence(std::move(calls));
}

Call Dnnl::softmax(const Shape& shape, float* in, float* out) const {
  const Handle rows = row_major(shape);
  return prepare(describe("softmax_forward", kForwardInference, kSoftmaxAccurate, rows.get(),
                          rows.get(), /*axis=*/1, attributes().get()),
                 {{Role::Source, rows, in}, {Role::Destination, rows, out}});
}

Call Dnnl::add(const Shape& shape, float* a, const Shape& b_shape, float* b, float* out,
               std::optional<Activation> activation) const {
  const Handle layout = row_major(shape);
  const Handle b_layout = row_major(b_shape);
  return prepare(describe("binary", kBinaryAdd, layout.get(), b_layout.get(), layout.get(),
                          attributes(activation).get()),
                 {{Role::Source, layout, a},
                  {Role::SecondSource, b_layout, b},
                  {Role::Destination, layout, out}});
}

Call Dnnl::in_parallel(std::vector<Call> calls, int threads) const {
  if (any_is_empty(calls)) return {};
  // What a compiler calls for `#pragma omp parallel`, from the runtime that oneDNN links to.
  auto* parallel = library_.function<void(void (*)(void*), void*, int, int)>("GOMP_parallel");
  auto* thread_number = library_.function<int()>("omp_get_thread_num");
  Call share = [=, calls = std::move(calls)] {
    for (size_t i = thread_number(); i < calls.size(); i += threads) calls[i]();
  };
  return [=]() mutable {
    parallel([](void* call) { (*static_cast<Call*>(call))(); }, &share, threads, /*flags=*/0);
  };
}

}  // namespace strop::bench
