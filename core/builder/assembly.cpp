#include "core/builder/assembly.h"

#include <algorithm>
#include <utility>

namespace strop::builder {

Site Site::assuming(const Expr& condition, bool outcome) const {
  Site inner = *this;
  inner.reach = reach.assuming(condition, outcome);
  inner.guarded = true;
  return inner;
}

Site Site::sometimes() const {
  Site inner = *this;
  inner.reach = reach.sometimes();
  inner.guarded = true;
  return inner;
}

Site Site::with_counter(Var in_trace, Var in_program) const {
  Site inner = *this;
  inner.vars[in_trace] = in_program;
  std::erase_if(inner.axes, [&](const Counter& axis) { return axis.var == in_trace; });
  inner.guarded = true;
  return inner;
}

Assembly::Assembly(const Trace& source, std::set<SlotId> kept, const std::string& name)
    : trace(source), snapshots(std::move(kept)), program{.name = name} {
  for (const Declaration& declared : trace.tensors) temporaries_.claim(declared.tensor.name);
}

void Assembly::add_size(Var size) {
  if (sizes_.contains(size)) return;
  const Var symbol = program.add_var(trace[size].name);
  program.sizes.push_back(symbol);
  sizes_[size] = symbol;
  facts_.assume(symbol);
}

Index Assembly::translate(const Index& index, const Substitution& vars) const {
  for (const Var var : variables(index)) {
    if (vars.contains(var)) continue;
    throw EarlierError(
        trace[var].place,
        fmt::format("the size `{}` is not in the shape of any argument of `{}`, so no "
                    "call could give its value: for a number, use a `scalar`",
                    trace[var].name, program.name));
  }
  return substitute(index, vars);
}

std::vector<Index> Assembly::translate(const std::vector<Index>& shape) const {
  std::vector<Index> extents;
  for (const Index& extent : shape) extents.push_back(translate(extent, sizes_));
  return extents;
}

std::vector<Axis> Assembly::add_axes(const std::vector<Counter>& counters, Site& site) {
  std::vector<Axis> axes;
  for (const Counter& counter : counters) {
    const std::string& name = trace[counter.var].name;
    const Var var = program.add_var(
        site.axis_names.claim(name.empty() ? fmt::format("r{}", axes.size()) : name));
    const Index extent = translate(fixed_extent(counter, trace.timeline->sizes).value(), sizes_);
    axes.push_back({var, extent});
    site.vars[counter.var] = var + translate(*counter.begin.typed.index, sizes_);
    site.reach = site.reach.within(var, 0, extent);
    std::erase_if(site.axes, [&](const Counter& outer) { return outer.var == counter.var; });
    site.axes.push_back(counter);
  }
  return axes;
}

Var Assembly::add_counter(const Counter& counter, std::string_view suffix) {
  const std::string& name = trace[counter.var].name;
  return program.add_var(fmt::format("{}{}", name.empty() ? "r" : name, suffix));
}

TensorId Assembly::latest(TensorId tensor) {
  if (const auto found = versions_.find(tensor); found != versions_.end())
    return found->second.back();
  if (trace[tensor].kind == Declaration::Kind::Constant) return add_version(tensor);
  throw EarlierError(trace[tensor].place,
                     fmt::format("`{}` is needed, and is not among the arguments of `{}`",
                                 trace[tensor].tensor.name, program.name));
}

TensorId Assembly::add_version(TensorId tensor) {
  Tensor version = trace[tensor].tensor;
  version.shape = translate(version.shape);
  return versions_[tensor].emplace_back(program.add_tensor(std::move(version)));
}

TensorId Assembly::add_temporary(const std::string& name, Type type, std::vector<Index> shape) {
  return program.add_tensor({temporaries_.claim(name), type, std::move(shape)});
}

TensorId Assembly::add_snapshot(SlotId slot, Type type) {
  if (type.bits > Type::kMostStoredBits) {
    throw EarlierError(
        trace[slot].place,
        fmt::format("this {} must be kept while a tensor that it reads is written, and "
                    "is too wide to store: cast it",
                    to_string(type)));
  }
  const auto* fold = std::get_if<Fold>(&trace[slot].source);
  return add_temporary("kept." + (fold != nullptr ? fold->name : "value"), type);
}

void Assembly::require(const Index& slack, const std::string& message) {
  const bool listed = std::ranges::count(program.requirements, slack, &Requirement::slack) > 0;
  if (!listed && !facts_.proves(slack)) program.requirements.push_back({slack, message});
}

Program Assembly::finish() && {
  // As in the notation, version 0 is what the caller passed.
  for (const auto& [tensor, versions] : versions_) {
    const size_t first = trace[tensor].kind == Declaration::Kind::Placeholder ? 0 : 1;
    for (size_t i = 0; i + 1 < versions.size(); ++i) {
      program.tensors[static_cast<size_t>(versions[i])].name += fmt::format(".{}", first + i);
    }
  }
  return std::move(program);
}

}  // namespace strop::builder
