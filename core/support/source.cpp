#include "core/support/source.h"

#include <iconv.h>

#include <cstdint>
#include <utility>

#include "core/support/files.h"
#include "core/support/source_message.h"

namespace strop {
namespace {

/// As Windows PowerShell writes files.
std::string from_utf16(std::string bytes, const std::string& path) {
  iconv_t converter = iconv_open("UTF-8", "UTF-16");
  if (reinterpret_cast<intptr_t>(converter) == -1) {
    throw InputError("{} is UTF-16 text: save it as UTF-8", path);
  }
  std::string text(2 * bytes.size(), '\0');
  char* in = bytes.data();
  char* out = text.data();
  size_t unread = bytes.size();
  size_t room = text.size();
  iconv(converter, &in, &unread, &out, &room);
  iconv_close(converter);
  if (unread > 0)
    throw InputError("{} is damaged UTF-16 text, at byte {}", path, in - bytes.data());
  text.resize(text.size() - room);
  return text;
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
  std::string bytes = read_file(path, kMostBytes + 1);
  const bool too_large = bytes.size() > kMostBytes;
  if (!too_large && (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF"))) {
    bytes = from_utf16(std::move(bytes), path);
  }
  if (bytes.find('\0') != std::string::npos) throw InputError("{} is not a text file", path);
  if (too_large)
    throw InputError("{} is past the limit of {} MiB for a source file", path, kMostBytes >> 20);
  return make_source(path, bytes);
}

SourceError::SourceError(const Source& source, Span span, std::string_view cause,
                         std::string_view hint)
    : InputError(source_message(source, span, "error", cause, hint)) {}

}  // namespace strop
