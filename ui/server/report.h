#pragma once

#include <string>

#include "ui/server/site.h"

namespace strop::dashboard {

/// The page as one file that needs no server, with as many of the API's answers as fit inside it.
std::string report_html(const Site& site);

}  // namespace strop::dashboard
