// Who may read the dashboard.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace strop::dashboard {

/// 128 random bits, in hexadecimal.
std::string random_token();

/// The content security policy of the page, whose script and style are from `source`.
std::string page_policy(std::string_view source);

/// The rules of a server that listens on one address. Each check throws an HttpError.
class Access {
 public:
  /// Makes up a token, unless the address is a loopback one.
  explicit Access(const std::string& address);

  const std::optional<std::string>& token() const { return token_; }

  /// Refuses a name that is not this machine's, by which a site could pass for the dashboard's own.
  void check_host(const std::string& host) const;

  /// Refuses a request that another site's page made.
  static void check_origin(const std::string& origin, const std::string& host);

  void check_token(const std::optional<std::string>& given) const;

 private:
  std::string address_;
  std::optional<std::string> token_;
};

/// This machine's name.
std::string host_name();

}  // namespace strop::dashboard
