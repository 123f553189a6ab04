#include "core/frontend/template.h"

#include <algorithm>
#include <string_view>

#include "core/frontend/characters.h"
#include "core/frontend/limits.h"

namespace strop::notation {
namespace {

/// The name in the `{name}` that `text` starts with, or nothing.
std::string_view leading_hole(std::string_view text) {
  if (!text.starts_with('{')) return {};
  const size_t length = name_length(text.substr(1));
  return text.substr(1 + length).starts_with('}') ? text.substr(1, length) : std::string_view();
}

const std::string& value_of(const std::string& name, const Defines& defines, const Source& source,
                            Span hole) {
  const auto found = defines.find(name);
  if (found != defines.end()) return found->second;
  throw SourceError(source, hole, fmt::format("the template's `{}` has no value", name),
                    fmt::format("give it one, as in `--define {}=1`", name));
}

void check_size(const Source& source, size_t bytes, Span blame) {
  if (bytes <= kMaxSourceBytes) return;
  throw SourceError(source, blame,
                    fmt::format("the text is longer than the limit of {} bytes", kMaxSourceBytes),
                    "move some of its kernels to another file");
}

}  // namespace

FilledText fill_template(const Source& source, const Defines& defines) {
  check_size(source, source.text.size(), {});

  FilledText filled;
  size_t position = 0;
  const auto replace = [&](size_t length, std::string_view replacement) {
    const Span origin{position, position + length};
    check_size(source, filled.text.size() + replacement.size(), origin);
    filled.text += replacement;
    filled.origins.insert(filled.origins.end(), replacement.size(), origin);
    position += length;
  };

  while (position < source.text.size()) {
    const std::string_view rest = std::string_view(source.text).substr(position);
    if (rest.starts_with('#')) {
      replace(std::min(rest.find('\n'), rest.size()), "");
    } else if (rest.starts_with("{{") || rest.starts_with("}}")) {
      replace(2, rest.substr(0, 1));
    } else if (const std::string name(leading_hole(rest)); !name.empty()) {
      const size_t length = name.size() + 2;
      replace(length, value_of(name, defines, source, {position, position + length}));
    } else {
      replace(1, rest.substr(0, 1));
    }
  }
  filled.origins.push_back({position, position});
  return filled;
}

}  // namespace strop::notation
