#pragma once

#include <sstream>
#include <string>
#include <vector>

#include "core/support/source.h"

namespace strop {

inline std::string page(const std::string& name) {
  return read_source(STROP_SOURCE_DIR "/docs/" + name).text;
}

struct FencedBlock {
  std::string language;
  std::string text;
};

inline std::vector<FencedBlock> fenced_blocks(const std::string& text) {
  std::vector<FencedBlock> blocks;
  bool open = false;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("```")) {
      if (!open) blocks.push_back({line.substr(3)});
      open = !open;
    } else if (open) {
      blocks.back().text += line + '\n';
    }
  }
  return blocks;
}

}  // namespace strop
