// Gives any bytes to each of Strop's parsers, and checks what it makes of them.
#pragma once

#include <map>
#include <string>
#include <string_view>

namespace strop::fuzz {

/// Throws InputError if the bytes are refused. Any other exception is a fault.
using Parser = void (*)(std::string_view bytes);

/// By the name of its folder of seeds.
const std::map<std::string, Parser>& parsers();

}  // namespace strop::fuzz
