#include "core/export/library.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <atomic>
#include <future>
#include <map>
#include <set>
#include <tuple>

#include "core/codegen/llvm/emit.h"
#include "core/codegen/llvm/entry_points.h"
#include "core/codegen/llvm/link.h"
#include "core/compile/gpu_code.h"
#include "core/export/c_api.h"
#include "core/ir/print.h"
#include "core/ir/serialize.h"
#include "core/lower/lower.h"
#include "core/schedule/text.h"
#include "core/support/error.h"
#include "core/support/text.h"
#include "core/target/family.h"
#include "core/target/host.h"
#include "core/target/program_isa.h"

namespace strop {
namespace {

/// Equal for functions that pack alike, and so can share one copy of the weights.
std::string packing_text(Function function) {
  function.parameters.clear();
  function.requirements.clear();
  function.body = block({});
  return to_string(function);
}

/// A processor's kernel, before it becomes machine code.
struct LoweredKernel {
  std::string symbol;
  Function function;
  Isa isa;
};

/// What the functions of a library add to it. A GPU's code goes in the interface, as plans.
struct LibraryParts {
  LibraryInterface interface;
  std::vector<LoweredKernel> kernels;
};

/// In the same order. This takes most of an export's time, so every core has a share.
std::vector<ObjectFile> emit_objects(const std::vector<LoweredKernel>& kernels) {
  std::vector<ObjectFile> objects(kernels.size());
  std::atomic<size_t> next = 0;
  const auto work = [&] {
    for (size_t i = next++; i < kernels.size(); i = next++) {
      const auto& [symbol, function, isa] = kernels[i];
      objects[i] = {symbol + ".o", emit_kernel(function, {isa}, symbol, CodeFormat::Object)};
    }
  };
  std::vector<std::future<void>> helpers;
  for (size_t count = std::min(host_cores().size(), kernels.size()); count > 1; --count) {
    helpers.push_back(std::async(std::launch::async | std::launch::deferred, work));
  }
  work();
  for (std::future<void>& helper : helpers) helper.get();
  return objects;
}

/// Compiles all the kernels of one function.
class FunctionCompiler {
 public:
  FunctionCompiler(const LibraryKernel& kernel, const LibraryNames& names, LibraryParts& parts)
      : kernel_(kernel), names_(names), parts_(parts) {}

  EntryPoint compile(const std::vector<CpuCode>& codes) && {
    EntryPoint entry{.symbol = names_.function(kernel_), .program = kernel_.program};
    if (kernel_.gpu) entry.api = kernel_.gpu->api;
    for (const CpuCode& code : codes) entry.sets.push_back(compile_set(code, codes));
    if (takes_weights(kernel_)) entry.weights = weights_interface(entry);
    return entry;
  }

 private:
  KernelSet compile_set(const CpuCode& code, const std::vector<CpuCode>& codes) {
    KernelSet set{.isa = code.isa};
    for (const OpenVariant& variant : code.open_variants) {
      set.specialized.push_back({symbol_for("open", code.isa, variant.sizes, variant.steps),
                                 variant.sizes, threads(variant.threads), variant.tuned});
    }
    for (const auto& [isa, variant] : winners_for(code, codes)) {
      size_values(kernel_.program, variant->sizes);  // Names any that are missing.
      set.specialized.push_back({symbol_for("tuned", isa, variant->sizes, variant->steps),
                                 variant->sizes, threads(variant->threads), variant->sizes});
    }
    set.fallback = symbol_for("any", code.isa, {}, code.fallback);
    return set;
  }

  int threads(int count) const { return kernel_.gpu ? 1 : count; }

  /// Compiles a kernel, unless an equal one exists. Hidden symbols still meet when static libraries
  /// are linked, so each starts with the function's name.
  std::string symbol_for(std::string_view kind, const Isa& isa, const Sizes& sizes,
                         const Steps& steps) {
    const auto [known, is_new] = symbols_.try_emplace({full_name(isa), sizes, to_string(steps)});
    std::string& symbol = known->second;
    if (!is_new) return symbol;
    symbol = fmt::format("{}.{}{}{}", names_.function(kernel_),
                         kernel_.gpu ? "" : full_name(isa) + ".", kind, symbols_.size() - 1);
    const Target target{.isa = isa, .gpu = kernel_.gpu};
    const Function function = lower(specialize(kernel_.program, sizes), steps, target);
    if (target.gpu) {
      parts_.interface.plans[symbol] = compile_for_gpu(function, *target.gpu).object;
    } else {
      parts_.kernels.push_back({symbol, function, isa});
    }
    if (function.packing) {
      // A packer is code of its instruction set too, so two sets never share one.
      const Packer own{packer_symbol(symbol), packed_bytes(function)};
      packers_.try_emplace(full_name(isa) + packing_text(function), own)
          .first->second.kernels.push_back(symbol);
    }
    return symbol;
  }

  WeightsInterface weights_interface(const EntryPoint& entry) const {
    WeightsInterface weights{.pack = names_.pack(kernel_), .free = names_.free(kernel_)};
    std::string all = entry.symbol + serialize(kernel_.program);
    for (const auto& [text, packer] : packers_) {
      weights.packers.push_back(packer);
      all += text + join(packer.kernels);
    }
    for (const KernelSet& set : entry.sets) {
      all += set.fallback;
      for (const SpecializedKernel& each : set.specialized) {
        all += fmt::format("{} {} {} {}", each.symbol, each.sizes, each.threads, each.tuned);
      }
    }
    weights.tag = std::stoull(digest(all).substr(0, 16), nullptr, 16);
    return weights;
  }

  const LibraryKernel& kernel_;
  const LibraryNames& names_;
  LibraryParts& parts_;
  std::map<std::tuple<std::string, Sizes, std::string>, std::string> symbols_;
  std::map<std::string, Packer> packers_;
};

/// Throws InputError unless a processor can reach each, and all are of the library's architecture.
void check_order(const std::vector<CpuCode>& codes, const std::string& kernel, const Isa& library) {
  for (auto code = codes.begin(); code != codes.end(); ++code) {
    if (code->isa.triple != library.triple) {
      throw InputError("`{}` has code for `cpu:{}`, which a library for `cpu:{}` cannot hold",
                       kernel, full_name(code->isa), full_name(library));
    }
    const auto earlier = std::find_if(
        codes.begin(), code, [&](const CpuCode& each) { return includes(code->isa, each.isa); });
    if (earlier != code) {
      throw InputError("`{}` has code for `cpu:{}` after that for `cpu:{}`, so none would run it",
                       kernel, full_name(code->isa), full_name(earlier->isa));
    }
  }
}

}  // namespace

std::vector<CpuCode> cpu_codes(const LibraryKernel& kernel, const Library& library) {
  const Isa own = kernel.gpu ? library.isa : kernel.isa.value_or(library.isa);
  std::vector<CpuCode> codes{{own, kernel.variants, kernel.fallback, kernel.open_variants}};
  if (kernel.gpu) return codes;
  codes.insert(codes.end(), kernel.other_cpus.begin(), kernel.other_cpus.end());
  for (CpuCode& code : codes) code.isa = isa_for(kernel.program, code.isa);
  return codes;
}

std::vector<Isa> instruction_sets(const Library& library) {
  std::vector<Isa> isas;
  for (const LibraryKernel& kernel : library.kernels) {
    if (kernel.gpu) continue;
    for (const CpuCode& code : cpu_codes(kernel, library)) isas.push_back(code.isa);
  }
  return widest_first(std::move(isas));
}

std::vector<std::pair<Isa, const TunedVariant*>> winners_for(const CpuCode& code,
                                                             const std::vector<CpuCode>& codes) {
  std::vector<std::pair<Isa, const TunedVariant*>> winners;
  std::set<Sizes> served;
  const auto take = [&](const CpuCode& lender) {
    for (const TunedVariant& each : lender.variants) {
      if (!served.contains(each.sizes)) winners.emplace_back(lender.isa, &each);
    }
    for (const TunedVariant& each : lender.variants) served.insert(each.sizes);
  };
  take(code);
  for (const CpuCode& other : codes) {
    if (includes(code.isa, other.isa) && !is_baseline_below(other.isa, code.isa)) take(other);
  }
  return winners;
}

LibraryBinaries build_library(const Library& library) {
  const LibraryNames names{library.name};
  LibraryParts parts{.interface = {.set_threads = names.set_threads(),
                                   .set_thread_pool = names.set_thread_pool(),
                                   .error_string = names.error_string()}};
  for (const LibraryKernel& kernel : library.kernels) {
    const std::vector<CpuCode> codes = cpu_codes(kernel, library);
    check_order(codes, kernel.program.name, library.isa);
    parts.interface.entry_points.push_back(FunctionCompiler(kernel, names, parts).compile(codes));
  }
  std::vector<ObjectFile> objects = emit_objects(parts.kernels);
  objects.push_back({library.name + ".o", emit_entry_points(parts.interface, library.isa)});
  return {.shared = link_shared_library(objects, "lib" + library.name + ".so", library.isa),
          .archive = make_static_library(objects)};
}

}  // namespace strop
