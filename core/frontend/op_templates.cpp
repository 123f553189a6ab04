#include "core/frontend/op_templates.h"

#include <algorithm>
#include <sstream>
#include <string_view>
#include <utility>

#include "core/support/error.h"

namespace strop {

/// The build embeds the files, one after another.
std::string_view op_library_text();

namespace notation {
namespace {

constexpr std::string_view kMarker = "#@ ";

struct File {
  std::vector<std::string> directives;
  std::string text;
};

std::vector<File> split_into_files(std::string_view library) {
  std::vector<File> files(1);
  std::istringstream lines{std::string(library)};
  for (std::string line; std::getline(lines, line);) {
    if (!line.starts_with(kMarker)) {
      files.back().text += line + '\n';
      continue;
    }
    if (!files.back().text.empty()) files.emplace_back();
    files.back().directives.push_back(line.substr(kMarker.size()));
  }
  return files;
}

/// The first word, then the rest between its bars.
std::vector<std::string> fields_of(const std::string& directive) {
  std::istringstream stream(directive);
  std::vector<std::string> fields(1);
  stream >> fields[0];
  for (std::string field; std::getline(stream >> std::ws, field, '|');) {
    fields.push_back(field.erase(field.find_last_not_of(' ') + 1));
  }
  return fields;
}

void add_ops(const File& file, std::vector<OpTemplate>& ops) {
  std::vector<Hole> holes;
  for (const std::string& directive : file.directives) {
    std::vector<std::string> fields = fields_of(directive);
    if (fields[0] == "parameter" && fields.size() == 5) {
      std::erase_if(holes, [&](const Hole& hole) { return hole.name == fields[1]; });
      holes.push_back({fields[1], fields[2], fields[3], fields[4]});
    } else if ((fields[0] == "op" || fields[0] == "activation") && fields.size() >= 3) {
      fields.resize(4);
      ops.push_back({fields[1], fields[2], fields[3], fields[0] == "activation", holes, file.text});
    } else {
      throw InternalError("the op library has the malformed line `{}`", directive);
    }
  }
}

}  // namespace

std::vector<OpTemplate> op_templates() {
  std::vector<OpTemplate> ops;
  for (const File& file : split_into_files(op_library_text())) add_ops(file, ops);
  std::ranges::sort(ops, {}, &OpTemplate::name);
  return ops;
}

}  // namespace notation
}  // namespace strop
