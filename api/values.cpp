#include <span>

#include "api/language.h"
#include "core/support/overloaded.h"

namespace strop::api {
namespace {

using List = std::vector<dsl::Values>;

/// That of the first list at each depth.
std::vector<int64_t> shape_of(const dsl::Values& values) {
  std::vector<int64_t> shape;
  const List* list = std::get_if<List>(&Language::content(values));
  while (list != nullptr) {
    shape.push_back(std::ssize(*list));
    list = list->empty() ? nullptr : std::get_if<List>(&Language::content(list->front()));
  }
  return shape;
}

void collect(const dsl::Values& values, std::span<const int64_t> shape,
             std::vector<Number>& numbers) {
  const List* list = std::get_if<List>(&Language::content(values));
  if (list == nullptr ? !shape.empty() : shape.empty() || std::ssize(*list) != shape.front()) {
    throw InputError("these lists are ragged: all at one depth must be of one length");
  }
  std::visit(
      Overloaded{
          [&](int64_t number) { numbers.push_back(Number::int64(number)); },
          [&](uint64_t number) { numbers.push_back(Number::uint64(number)); },
          [&](double number) { numbers.push_back(Number::float64(number)); },
          [&](const List& items) {
            for (const dsl::Values& item : items) collect(item, shape.subspan(1), numbers);
          },
          [](const dsl::Buffer&) { throw InputError("a Buffer cannot be an item of a list"); },
      },
      Language::content(values));
}

}  // namespace

Array to_array(const dsl::Values& values, std::optional<Type> type, Type fallback) {
  if (const auto* buffer = std::get_if<dsl::Buffer>(&Language::content(values))) {
    return type ? to_internal(*buffer).to(*type) : to_internal(*buffer);
  }
  const std::vector<int64_t> shape = shape_of(values);
  std::vector<Number> numbers;
  collect(values, shape, numbers);
  Array array(type.value_or(fallback), shape);
  for (int64_t i = 0; i < array.size(); ++i) array.set_number(i, numbers[static_cast<size_t>(i)]);
  return array;
}

}  // namespace strop::api
