#include "tools/cli/tune/plan_workloads.h"

#include <algorithm>
#include <filesystem>
#include <map>
#include <tuple>
#include <utility>

#include "core/frontend/notation.h"
#include "core/frontend/ops.h"
#include "core/ir/constant_inputs.h"
#include "core/ir/serialize.h"
#include "core/ir/sizes_text.h"
#include "core/support/spelling.h"
#include "core/support/text.h"
#include "core/target/program_isa.h"
#include "measure/checker.h"
#include "search/tuner/device.h"
#include "search/tuner/workload.h"
#include "tools/cli/common/output.h"
#include "tools/cli/common/workload.h"

namespace strop::cli {
namespace {

Target target_on(Machine machine, const CommonOptions& flags) {
  return machine == Machine::This ? choose_runnable_target(flags) : choose_target(flags);
}

/// `cuda:1` does, and `cuda:sm_90` does not.
bool names_device(const std::string& target) {
  const size_t colon = target.find(':');
  return colon != std::string::npos &&
         target.find_first_not_of("0123456789", colon + 1) == std::string::npos;
}

/// With no sizes or inputs yet.
PlannedWorkload make_workload(const Source& source, Program program, Target target,
                              const CommonOptions& flags) {
  target.isa = isa_for(program, target.isa);
  PlannedWorkload workload;
  workload.request = {.program = std::move(program),
                      .source = source.text,
                      .source_name = source.name,
                      .target = target,
                      .cache = flags.cache.value_or(CacheState::Warm)};
  workload.any_gpu = target.gpu && !names_device(flags.target.value());
  workload.defines = flags.defines;
  workload.names_threads = flags.threads.has_value();
  return workload;
}

void require_tunable_here(const TuneRequest& request) {
  const Program program = tunable_program(request);
  try {
    require_room_to_check(program);
  } catch (const InputError& error) {
    throw InputError("{}: {}", describe_shape(request.program, request.sizes), error.what());
  }
}

/// Keeps one of each workload that the database would take for the same.
class WorkloadList {
 public:
  explicit WorkloadList(Machine machine) : machine_(machine) {}

  /// Adds the workload at each shape. `inputs` are the arguments that its inputs were read from.
  void add(PlannedWorkload workload, const std::vector<Sizes>& shapes, const Assignments& inputs) {
    TuneRequest& request = workload.request;
    const std::string program = digest(serialize(request.program));
    const std::string device = machine_ == Machine::This ? host_device(request.target).name : "";
    for (const Sizes& shape : shapes) {
      request.sizes = shape;
      if (machine_ == Machine::This) require_tunable_here(request);
      add_once(workload, inputs,
               {program, constant_inputs(request.program), shape, request.target.name(), device,
                request.target.threads, request.cache});
    }
  }

  std::vector<PlannedWorkload> take() { return std::move(workloads_); }

 private:
  using Identity = std::tuple<std::string, std::set<std::string>, Sizes, std::string, std::string,
                              int, CacheState>;

  struct Entry {
    size_t index;
    Assignments inputs;
  };

  void add_once(const PlannedWorkload& workload, const Assignments& inputs, Identity identity) {
    const auto [entry, is_new] =
        entries_.emplace(std::move(identity), Entry{workloads_.size(), inputs});
    if (is_new) {
      workloads_.push_back(workload);
    } else if (entry->second.inputs == inputs) {
      workloads_[entry->second.index].weight += workload.weight;
    } else {
      throw InputError("{} is also in the plan with other inputs, and it can have only one winner",
                       describe_shape(workload.request.program, workload.request.sizes));
    }
  }

  Machine machine_;
  std::map<Identity, Entry> entries_;
  std::vector<PlannedWorkload> workloads_;
};

/// A workload's own setting comes first, then the flag, and then the plan's. Empty if the flag
/// holds.
template <typename Setting, typename Flag>
Setting from_file(const Setting& own, const Flag& flag, const Setting& plans) {
  return own || flag ? own : plans;
}

/// Treats an entry as the flags that would say the same, and blames each error on its part.
class EntryLoader {
 public:
  EntryLoader(const PlanEntry& entry, Problems& problems, CommonOptions common)
      : entry_(entry), problems_(problems), flags_(std::move(common)) {
    flags_.kernel_name = entry.name.value;
    flags_.defines = entry.defines.value;
    flags_.constants = entry.constants.value;
  }

  void load(const Conditions& defaults, Machine machine, WorkloadList& list) {
    const size_t earlier = problems_.count();
    const Target target = load_target(defaults, machine);
    const bool runs_here = problems_.count() == earlier;
    if (!load_source() || !load_program()) return;

    const Assignments arguments = input_arguments();
    const auto read_inputs = [&] {
      inputs_ = load_inputs(program_, arguments);
      input_sizes_ = sizes_set_by(program_, inputs_);
    };
    if (!problems_.attempt(entry_.inputs.span, read_inputs)) return;
    for (const SizeGrid& grid : entry_.sizes) {
      if (!has_the_right_names(grid) || !agrees_with_inputs(grid) || !runs_here) continue;
      problems_.attempt(grid.span, [&] {
        PlannedWorkload workload =
            make_workload(source_, mark_constants(program_, flags_), target, flags_);
        workload.weight = entry_.weight;
        workload.request.inputs = inputs_;
        list.add(std::move(workload), complete_shapes(grid), arguments);
      });
    }
  }

 private:
  Target load_target(const Conditions& defaults, Machine machine) {
    const Conditions& own = entry_.conditions;
    if (const auto threads = from_file(own.threads, flags_.threads, defaults.threads)) {
      flags_.threads = threads;
    }
    if (const auto cache = from_file(own.cache, flags_.cache, defaults.cache)) {
      problems_.attempt(cache->span, [&] { flags_.cache = parse_cache_state(cache->value); });
    }
    const auto name = from_file(own.target, flags_.target, defaults.target);
    if (name) flags_.target = name->value;
    Target target;
    problems_.attempt(name ? name->span : Span{}, [&] { target = target_on(machine, flags_); });
    return target;
  }

  std::string beside_plan(const std::string& path) const {
    return std::filesystem::path(problems_.source().name).parent_path() / path;
  }

  bool load_source() {
    const std::string& kernel = entry_.kernel.value;
    const std::vector<std::string> ops = op_names();
    if (std::ranges::find(ops, kernel) != ops.end()) {
      return problems_.attempt(entry_.defines.span,
                               [&] { source_ = find_op(kernel, flags_.defines).value(); });
    }
    return problems_.attempt(entry_.kernel.span, [&] {
      std::error_code ignored;
      if (kernel.find_first_of("./") == std::string::npos &&
          !std::filesystem::exists(beside_plan(kernel), ignored)) {
        throw InputError("there is no file or library op `{}`; {}", kernel, suggest(kernel, ops));
      }
      source_ = read_source(beside_plan(kernel));
    });
  }

  bool load_program() {
    std::vector<Program> programs;
    Warnings warnings;
    const auto parse = [&] { programs = parse_notation(source_, flags_.defines, warnings); };
    const auto pick = [&] {
      program_ = named_program(programs);
      print_warnings(warnings[program_.name]);
    };
    const auto mark = [&] { with_constant_inputs(program_, flags_.constants); };
    return problems_.attempt(entry_.kernel.span, parse) &&
           problems_.attempt(entry_.name.value.empty() ? entry_.kernel.span : entry_.name.span,
                             pick) &&
           problems_.attempt(entry_.constants.span, mark);
  }

  Program named_program(const std::vector<Program>& programs) const {
    const std::string& name = entry_.name.value;
    std::vector<std::string> names;
    for (const Program& program : programs) {
      if (program.name == name || (name.empty() && programs.size() == 1)) return program;
      names.push_back(program.name);
    }
    if (!name.empty()) {
      throw InputError("{} has no def `{}`; {}", source_.name, name, suggest(name, names));
    }
    throw InputError("{} has several defs: pick one of {} with the key `name`", source_.name,
                     quoted_list(names));
  }

  Assignments input_arguments() const {
    Assignments arguments = entry_.inputs.value;
    for (auto& [name, value] : arguments) {
      const bool is_scalar = parse_real(value) || value == "true" || value == "false";
      if (!is_scalar) value = beside_plan(value);
    }
    return arguments;
  }

  bool has_the_right_names(const SizeGrid& grid) {
    const std::vector<std::string> names = size_names(program_);
    std::vector<std::string> missing = names;
    std::erase_if(missing, [&](const std::string& name) {
      return grid.names.contains(name) || input_sizes_.contains(name);
    });
    const size_t earlier = problems_.count();
    for (const auto& [name, span] : grid.names) {
      if (std::ranges::find(names, name) != names.end()) continue;
      problems_.add(span, fmt::format("`{}` has no size `{}`; {}", program_.name, name,
                                      suggest(name, names)));
    }
    if (problems_.count() == earlier && !missing.empty()) {
      problems_.add(grid.span, fmt::format("`sizes` lacks {}, which `{}` needs",
                                           quoted_list(missing), program_.name));
    }
    return problems_.count() == earlier;
  }

  bool agrees_with_inputs(const SizeGrid& grid) {
    for (const Sizes& shape : grid.shapes) {
      for (const auto& [name, value] : shape) {
        const auto set = input_sizes_.find(name);
        if (set == input_sizes_.end() || set->second == value) continue;
        problems_.add(grid.names.at(name), fmt::format("size `{}` is {} here, but {} in `inputs`",
                                                       name, value, set->second));
        return false;
      }
    }
    return true;
  }

  std::vector<Sizes> complete_shapes(const SizeGrid& grid) const {
    std::vector<Sizes> shapes;
    for (const Sizes& given : grid.shapes) shapes.push_back(bind_sizes(program_, inputs_, given));
    return shapes;
  }

  const PlanEntry& entry_;
  Problems& problems_;
  CommonOptions flags_;
  Source source_;
  Program program_;
  Tensors inputs_;
  Sizes input_sizes_;
};

}  // namespace

std::vector<PlannedWorkload> workloads_of_flags(const CommonOptions& common,
                                                const Assignments& inputs, Machine machine) {
  const Source source = load_source(common);
  const Program program = load_program(source, common);
  PlannedWorkload workload = make_workload(source, program, target_on(machine, common), common);
  workload.request.inputs = load_inputs(program, inputs);
  WorkloadList list(machine);
  list.add(workload, choose_shapes(program, workload.request.inputs, common), inputs);
  return list.take();
}

std::vector<PlannedWorkload> workloads_of_file(const PlanFile& file, Problems& problems,
                                               const CommonOptions& common, Machine machine) {
  WorkloadList list(machine);
  for (const PlanEntry& entry : file.entries) {
    EntryLoader(entry, problems, common).load(file.defaults, machine, list);
  }
  return list.take();
}

}  // namespace strop::cli
