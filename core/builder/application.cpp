#include <algorithm>
#include <utility>

#include "core/builder/builder.h"
#include "core/builder/splice.h"
#include "core/support/plural.h"
#include "core/support/text.h"

namespace strop::builder {
namespace {

std::vector<std::string> parameter_names(const Program& program,
                                         bool (*counts)(const Parameter& parameter)) {
  std::vector<std::string> names;
  for (const Parameter& parameter : program.parameters) {
    if (counts(parameter)) names.push_back(parameter.name);
  }
  return names;
}

void check_counts(const Program& program, size_t inputs, const std::vector<std::string>& names) {
  const auto read =
      parameter_names(program, [](const Parameter& each) { return each.read.has_value(); });
  if (inputs != read.size()) {
    throw InputError("`{}` takes {}, {}, but is given {}", program.name,
                     format_count(read.size(), "input"), quoted_list(read), inputs);
  }
  const auto created = parameter_names(program, [](const Parameter& each) { return !each.read; });
  if (!names.empty() && names.size() != created.size()) {
    throw InputError("`{}` makes {}, {}, but is given {}", program.name,
                     format_count(created.size(), "new tensor"), quoted_list(created),
                     format_count(names.size(), "name"));
  }
  std::ranges::for_each(names, require_name);
}

}  // namespace

/// One call of `Builder::apply`. It checks everything before it records anything.
class Builder::Application {
 public:
  Application(Builder& builder, const Program& program, const Place& place)
      : builder_(builder), program_(program), place_(place) {}

  std::vector<TensorRef> run(const std::vector<Input>& inputs,
                             const std::vector<std::string>& names) && {
    check_counts(program_, inputs.size(), names);
    auto input = inputs.begin();
    for (const Parameter& parameter : program_.parameters) {
      if (parameter.read)
        check_input(parameter, given_.emplace(parameter.name, *input++).first->second);
    }
    check_sizes();
    builder_.require_room(program_.stages.size() + (2 * inputs.size()), 1);
    return record(names);
  }

 private:
  const Tensor& declared(const TensorRef& tensor) const { return builder_.usable(tensor).tensor; }

  std::string subject(const Parameter& parameter) const {
    return fmt::format("`{}` of `{}`", parameter.name, program_.name);
  }

  std::vector<Index> shape_of(const Parameter& parameter) const {
    return bound_shape(program_.tensor(parameter.tensor()), splice_.sizes, builder_.size_facts());
  }

  void check_input(const Parameter& parameter, const Input& input) {
    const Tensor& expected = program_.tensor(*parameter.read);
    if (const auto* value = std::get_if<Value>(&input)) {
      builder_.recorded(*value);
      if (!expected.shape.empty() || parameter.written) {
        throw InputError("{} is a tensor, but is given the value {}", subject(parameter),
                         quoted(*value));
      }
      if (typing::fits(value->typed, expected.type)) return;
      throw InputError("{} is {}, and {} is {}: cast it", subject(parameter),
                       to_string(expected.type), quoted(*value), to_string(value->type()));
    }
    const auto& tensor = std::get<TensorRef>(input);
    const Tensor& actual = declared(tensor);
    if (actual.type != expected.type || actual.shape.size() != expected.shape.size()) {
      throw InputError("{} is {} of rank {}, and `{}` is {} of rank {}", subject(parameter),
                       to_string(expected.type), expected.shape.size(), actual.name,
                       to_string(actual.type), actual.shape.size());
    }
    if (parameter.written && !changed_.insert(tensor.id).second) {
      throw InputError("`{}` is given for two parameters that are written", actual.name);
    }
    if (parameter.written) builder_.writable(tensor);
    for (size_t d = 0; d < actual.shape.size(); ++d) {
      if (const auto size = expected.shape[d].as_var())
        splice_.sizes.emplace(*size, actual.shape[d]);
    }
  }

  void check_sizes() {
    for (const Var size : program_.sizes) {
      if (splice_.sizes.contains(size)) continue;
      throw InputError("the size `{}` of `{}` is no extent of an input, so nothing gives its value",
                       program_.name_of(size), program_.name);
    }
    for (const Parameter& parameter : program_.parameters) {
      const auto* tensor =
          parameter.read ? std::get_if<TensorRef>(&given_.at(parameter.name)) : nullptr;
      if (tensor != nullptr) check_shape(parameter, declared(*tensor));
    }
    for (const auto& [slack, message] : program_.requirements) {
      require(substitute(slack, splice_.sizes), fmt::format("in `{}`, {}", program_.name, message));
    }
  }

  void check_shape(const Parameter& parameter, const Tensor& actual) {
    const std::vector<Index> expected = shape_of(parameter);
    for (size_t d = 0; d < expected.size(); ++d) {
      const std::string mismatch =
          fmt::format("dimension {} of `{}` is {}, and {} needs {}", d, actual.name,
                      quoted(builder_.extent_value(actual.shape[d])), subject(parameter),
                      quoted(builder_.extent_value(expected[d])));
      require(actual.shape[d] - expected[d], mismatch);
      require(expected[d] - actual.shape[d], mismatch);
    }
  }

  void require(const Index& slack, const std::string& message) {
    if (builder_.size_facts().proves(-slack - 1)) throw InputError(message);
    splice_.requirements.push_back({slack, fmt::format("{} (at {})", message, to_string(place_))});
  }

  /// A shape that is the right one only by a requirement is spelt otherwise, so it takes a copy.
  TensorRef argument_for(const Parameter& parameter) {
    const Input& input = given_.at(parameter.name);
    const Options options{fmt::format("{}.{}", program_.name, parameter.name),
                          program_.tensor(*parameter.read).type};
    const auto* tensor = std::get_if<TensorRef>(&input);
    const std::vector<Index> shape = shape_of(parameter);
    if (tensor != nullptr && declared(*tensor).shape == shape) return *tensor;
    if (tensor != nullptr) return builder_.copy_as(*tensor, shape, options, place_);
    builder_.open_nest({.role = Role::Compute, .place = place_, .options = options}, {});
    return builder_.close_definition([&] { return std::get<Value>(input); }, place_);
  }

  void copy_back(const TensorRef& copy, const TensorRef& original) {
    const std::vector<Value> indices = builder_.open_update(original, {}, place_);
    builder_.return_({builder_.read(copy, indices, place_)}, place_);
    builder_.close_update();
  }

  std::vector<TensorRef> record(const std::vector<std::string>& names) {
    std::vector<TensorRef> arguments;
    auto name = names.begin();
    for (const Parameter& parameter : program_.parameters) {
      if (parameter.read) {
        arguments.push_back(argument_for(parameter));
      } else {
        Tensor output{names.empty() ? parameter.name : *name++,
                      program_.tensor(parameter.tensor()).type, shape_of(parameter)};
        arguments.push_back(
            builder_.declare(Declaration::Kind::Computed, std::move(output), place_));
      }
      splice_.arguments.push_back(arguments.back().id);
    }
    splice_.program = std::make_shared<const Program>(program_);
    builder_.statements_ += program_.stages.size();
    builder_.append({std::move(splice_), place_});

    std::vector<TensorRef> results;
    for (size_t i = 0; i < arguments.size(); ++i) {
      const Parameter& parameter = program_.parameters[i];
      if (!parameter.written) continue;
      results.push_back(parameter.read ? std::get<TensorRef>(given_.at(parameter.name))
                                       : arguments[i]);
      if (results.back().id != arguments[i].id) copy_back(arguments[i], results.back());
    }
    return results;
  }

  Builder& builder_;
  const Program& program_;
  const Place& place_;
  std::map<std::string, Input> given_;  ///< By the parameter's name.
  std::set<TensorId> changed_;
  Splice splice_;
};

std::vector<TensorRef> Builder::apply(const Program& program, const std::vector<Input>& inputs,
                                      const std::vector<std::string>& names, const Place& place) {
  if (open_blocks() > 0) {
    throw InputError(
        "`{}` is a whole kernel, and cannot be applied inside a body: apply it before, "
        "or write it with `def_`",
        program.name);
  }
  return Application(*this, program, place).run(inputs, names);
}

}  // namespace strop::builder
