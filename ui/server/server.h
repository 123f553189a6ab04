#pragma once

#include <memory>
#include <string>

#include "ui/server/site.h"

namespace strop::dashboard {

/// Serves the page and its API, on threads of its own, for as long as it exists.
class Server {
 public:
  /// Port 0 picks a free one. Throws InputError if it cannot listen there, or if the site's
  /// database is a file of another kind.
  Server(Site site, const std::string& address, int port);
  ~Server();

  /// What to open. It has the token, if one is needed.
  std::string url() const;

 private:
  class Listener;

  std::unique_ptr<Listener> listener_;
};

}  // namespace strop::dashboard
