#include "ui/server/access.h"

#include <arpa/inet.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <climits>
#include <random>

#include "ui/server/query.h"

namespace strop::dashboard {
namespace {

std::string lower_case(std::string text) {
  std::ranges::transform(text, text.begin(), [](unsigned char c) { return std::tolower(c); });
  return text;
}

bool is_address(const std::string& name, int family) {
  in6_addr bytes{};
  return inet_pton(family, name.c_str(), &bytes) == 1;
}

bool is_loopback(const std::string& name) {
  return name == "localhost" || name == "::1" ||
         (name.starts_with("127.") && is_address(name, AF_INET));
}

/// A `Host` header with no port and no brackets.
std::string name_in(std::string host) {
  const size_t colon = host.find_last_not_of("0123456789");
  if (colon != std::string::npos && host[colon] == ':') host.erase(colon);
  if (host.starts_with('[') && host.ends_with(']')) host = host.substr(1, host.size() - 2);
  return lower_case(host);
}

/// It takes as long wherever they differ.
bool same_secret(std::string_view given, std::string_view secret) {
  if (given.size() != secret.size()) return false;
  unsigned difference = 0;
  for (size_t i = 0; i < secret.size(); ++i) difference |= given[i] ^ secret[i];
  return difference == 0;
}

}  // namespace

std::string random_token() {
  std::random_device source("/dev/urandom");
  return fmt::format("{:08x}{:08x}{:08x}{:08x}", source(), source(), source(), source());
}

std::string page_policy(std::string_view source) {
  return fmt::format(
      "default-src 'none'; script-src {0}; style-src {0}; connect-src 'self'; img-src data:; "
      "base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'",
      source);
}

std::string host_name() {
  std::array<char, HOST_NAME_MAX + 1> name{};
  gethostname(name.data(), HOST_NAME_MAX);
  return lower_case(name.data());
}

Access::Access(const std::string& address) : address_(lower_case(address)) {
  if (!is_loopback(address_)) token_ = random_token();
}

void Access::check_host(const std::string& host) const {
  const std::string name = name_in(host);
  if (is_loopback(name)) return;
  // Behind a container's or a router's ports, the address need not be one of this machine's.
  if (token_ && (name == address_ || name == host_name() || is_address(name, AF_INET) ||
                 is_address(name, AF_INET6))) {
    return;
  }
  throw HttpError(HttpStatus::Forbidden,
                  fmt::format("the Host `{}` is not this server's: open the URL that it printed, "
                              "or give the name to --host",
                              host));
}

void Access::check_origin(const std::string& origin, const std::string& host) {
  if (origin == "http://" + host || origin == "https://" + host) return;
  throw HttpError(HttpStatus::Forbidden,
                  fmt::format("the Origin `{}` is not this server's", origin));
}

void Access::check_token(const std::optional<std::string>& given) const {
  if (!token_ || (given && same_secret(*given, *token_))) return;
  throw HttpError(HttpStatus::Unauthorized,
                  fmt::format("the token is {}: open the URL that the server printed",
                              given ? "wrong" : "missing"));
}

}  // namespace strop::dashboard
