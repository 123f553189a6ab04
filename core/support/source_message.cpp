#include "core/support/source_message.h"

#include <algorithm>

namespace strop {
namespace {

bool starts_character(char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) != 0x80U; }

size_t count_characters(std::string_view text) {
  return std::ranges::count_if(text, starts_character);
}

}  // namespace

std::string source_message(const Source& source, Span span, std::string_view severity,
                           std::string_view cause, std::string_view hint) {
  constexpr size_t kContext = 120;  // Bytes shown either side, so a generated line stays readable.
  const std::string_view text = source.text;
  const size_t begin = std::min(span.begin, text.size());
  const size_t line_begin = text.substr(0, begin).rfind('\n') + 1;
  const size_t line_end = std::min(text.find('\n', begin), text.size());
  const size_t shown_begin = begin - std::min(begin - line_begin, kContext);
  const size_t shown_end = std::min(line_end, begin + kContext);

  std::string marker;
  for (const char byte : text.substr(shown_begin, begin - shown_begin)) {
    if (starts_character(byte)) marker += byte == '\t' ? '\t' : ' ';
  }
  const size_t marked =
      count_characters(text.substr(begin, std::clamp(span.end, begin, shown_end) - begin));
  marker += '^' + std::string(std::max<size_t>(marked, 1) - 1, '~');

  std::string message =
      fmt::format("{}:{}:{}: {}: {}\n  {}\n  {}", source.name,
                  std::ranges::count(text.substr(0, begin), '\n') + 1,
                  count_characters(text.substr(line_begin, begin - line_begin)) + 1, severity,
                  cause, text.substr(shown_begin, shown_end - shown_begin), marker);
  if (!hint.empty()) message += fmt::format("\n  {}", hint);
  return message;
}

}  // namespace strop
