// The dashboard's page, as the build compiles it into the program.
#pragma once

#include <string_view>

namespace strop {

std::string_view page_html();

/// What the page loads as `page.css`.
std::string_view page_style();

/// What the page loads as `page.js`: one module, with the libraries and their licences.
std::string_view page_script();

}  // namespace strop
