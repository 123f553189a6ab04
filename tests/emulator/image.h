// What the double of NVRTC hands the double of the driver, in place of a cubin or of PTX.
#pragma once

#include <optional>
#include <sstream>
#include <string>

namespace strop::emulator {

struct Image {
  std::string format;  ///< `cubin` or `ptx`.
  int architecture = 0;
  std::string source;

  std::string text() const {
    return "EMULATED " + format + " " + std::to_string(architecture) + "\n" + source;
  }

  static std::optional<Image> parse(const std::string& text) {
    std::istringstream stream(text);
    std::string mark;
    Image image;
    if (!(stream >> mark >> image.format >> image.architecture) || mark != "EMULATED") return {};
    image.source = text.substr(text.find('\n') + 1);
    return image;
  }

  /// A cubin stays within its generation, and PTX is compiled for any later one.
  bool runs_on(int device) const {
    return device >= architecture && (format == "ptx" || device / 10 == architecture / 10);
  }
};

}  // namespace strop::emulator
