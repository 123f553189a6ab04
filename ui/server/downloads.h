#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "ui/server/query.h"
#include "ui/server/site.h"

namespace strop::dashboard {

/// Takes the next piece of a file, or throws.
using Sink = std::function<void(std::string_view)>;

struct Download {
  std::string file_name;
  std::string type;
  std::function<void(const Sink&)> write;
};

/// The file that follows `/api/download/`. Whatever can be refused is refused here, with an
/// HttpError, before a byte is written. The site must outlive the result.
Download prepare_download(const Site& site, const std::string& file, const Parameters& parameters);

}  // namespace strop::dashboard
