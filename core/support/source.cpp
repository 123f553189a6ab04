#include "core/support/source.h"

#include <algorithm>
#include <utility>

#include "core/support/files.h"

namespace strop {
namespace {

bool starts_character(char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) != 0x80U; }

size_t count_characters(std::string_view text) {
  return std::ranges::count_if(text, starts_character);
}

std::string describe(const Source& source, Span span, std::string_view cause,
                     std::string_view hint) {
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
      fmt::format("{}:{}:{}: error: {}\n  {}\n  {}", source.name,
                  std::ranges::count(text.substr(0, begin), '\n') + 1,
                  count_characters(text.substr(line_begin, begin - line_begin)) + 1, cause,
                  text.substr(shown_begin, shown_end - shown_begin), marker);
  if (!hint.empty()) message += fmt::format("\n  {}", hint);
  return message;
}

}  // namespace

Source make_source(std::string name, std::string_view bytes) {
  Source source{.name = std::move(name)};
  for (size_t i = bytes.starts_with("\xEF\xBB\xBF") ? 3 : 0; i < bytes.size(); ++i) {
    if (bytes.substr(i).starts_with("\r\n")) continue;
    source.text += bytes[i] == '\r' ? '\n' : bytes[i];
  }
  return source;
}

Source read_source(const std::string& path) {
  constexpr size_t kMostBytes = size_t{16} << 20;
  const std::string bytes = read_file(path, kMostBytes + 1);
  if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) {
    throw InputError("{} is UTF-16 text: save it as UTF-8", path);
  }
  if (bytes.find('\0') != std::string::npos) throw InputError("{} is not a text file", path);
  if (bytes.size() > kMostBytes) throw InputError("{} is too large to be a source file", path);
  return make_source(path, bytes);
}

SourceError::SourceError(const Source& source, Span span, std::string_view cause,
                         std::string_view hint)
    : InputError(describe(source, span, cause, hint)) {}

}  // namespace strop
