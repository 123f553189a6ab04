#include "core/frontend/scope.h"

#include <algorithm>
#include <utility>

namespace strop::notation {

std::string Scope::quote(Span span) const {
  constexpr size_t kLongest = 60;
  const std::string text = source.text.substr(span.begin, span.end - span.begin);
  const size_t length = std::min(text.find_first_of("#\n"), kLongest);
  return length >= text.size() ? text : text.substr(0, length) + "...";
}

const TensorBinding* Scope::find_tensor(const std::string& name) const {
  const auto found = tensors.find(name);
  return found == tensors.end() ? nullptr : &found->second;
}

const Declaration* Scope::find_output(const std::string& name) const {
  const auto found = std::ranges::find_if(
      def.outputs, [&](const Declaration& output) { return output.name.text == name; });
  return found == def.outputs.end() ? nullptr : &*found;
}

bool Scope::names_value(const std::string& name) const {
  const TensorBinding* tensor = find_tensor(name);
  return sizes.contains(name) || (tensor != nullptr && tensor->origin.empty());
}

bool Scope::in_sizes_alone(const Index& index) const {
  return std::ranges::all_of(variables(index), [&](Var var) {
    return std::ranges::find(program.sizes, var) != program.sizes.end();
  });
}

void Scope::require(const Index& slack, std::string message) {
  const bool listed = std::ranges::count(program.requirements, slack, &Requirement::slack) > 0;
  if (!listed && !facts.proves(slack)) program.requirements.push_back({slack, std::move(message)});
}

}  // namespace strop::notation
