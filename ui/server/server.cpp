// The only file that includes cpp-httplib.
#include "ui/server/server.h"

#include <httplib.h>
#include <malloc.h>

#include <cerrno>
#include <cstring>
#include <future>
#include <utility>

#include "ui/page/assets.h"
#include "ui/server/access.h"
#include "ui/server/api.h"
#include "ui/server/downloads.h"

namespace strop::dashboard {
namespace {

using httplib::Request;
using httplib::Response;

constexpr size_t kThreads = 16;
constexpr time_t kIdleSeconds = 2;
constexpr time_t kStalledSeconds = 30;
constexpr std::string_view kDownloads = "/api/download/";
constexpr const char* kJsonType = "application/json";

void reply(Response& response, HttpStatus status, std::string_view body, const std::string& type) {
  response.status = static_cast<int>(status);
  response.set_content(body.data(), body.size(), type);
}

void refuse(Response& response, const HttpError& error) {
  if (error.status == HttpStatus::Unauthorized) response.set_header("WWW-Authenticate", "Bearer");
  if (error.status == HttpStatus::MethodNotAllowed) response.set_header("Allow", "GET, HEAD");
  reply(response, error.status, error.to_json().to_string(), kJsonType);
}

/// The library would compress with Brotli's slowest setting, which takes seconds for a megabyte,
/// and cut ranges out of answers that change from one request to the next. It has no switch for
/// either, but reads both from the request after the handler has seen it.
void ask_for_plain_answer(const Request& request) {
  auto& changeable = const_cast<Request&>(request);
  changeable.headers.erase("Accept-Encoding");
  changeable.ranges.clear();
}

void send_download(Response& response, Download download, const std::stop_token& stop) {
  response.status = static_cast<int>(HttpStatus::Ok);
  response.set_header("Content-Disposition",
                      fmt::format("attachment; filename=\"{}\"", download.file_name));
  const auto provide = [write = std::move(download.write), stop](size_t, httplib::DataSink& out) {
    try {
      write([&](std::string_view piece) {
        if (piece.empty()) return;  // An empty chunk is the last.
        if (stop.stop_requested() || !out.write(piece.data(), piece.size())) {
          throw Error("the download was cut short");
        }
      });
    } catch (const std::exception&) {
      return false;  // With no last chunk, the client knows that the file is not whole.
    }
    out.done();
    return true;
  };
  response.set_chunked_content_provider(download.type, provide);
}

std::optional<std::string> after(const std::string& text, std::string_view prefix) {
  return text.starts_with(prefix) ? std::optional(text.substr(prefix.size())) : std::nullopt;
}

}  // namespace

class Server::Listener {
 public:
  Listener(Site site, const std::string& address, int port)
      : site_(std::move(site)), address_(address), access_(address) {
    site_.stop = stop_.get_token();
    configure();
    bind(port);
    warm_up(site_);
    listening_ = std::async(std::launch::async, [this] { http_.listen_after_bind(); });
    // Until it runs, the library would ignore a request to stop.
    while (!http_.is_running() &&
           listening_.wait_for(std::chrono::milliseconds(1)) != std::future_status::ready) {
    }
  }

  Listener(const Listener&) = delete;
  Listener& operator=(const Listener&) = delete;

  ~Listener() {
    stop_.request_stop();
    http_.stop();
  }

  std::string url() const {
    std::string name = address_ == "0.0.0.0" || address_ == "::" ? host_name() : address_;
    if (name.find(':') != std::string::npos) name = "[" + name + "]";
    return fmt::format("http://{}:{}/{}", name, port_,
                       access_.token() ? "?token=" + *access_.token() : "");
  }

 private:
  void configure() {
    // A connection holds a thread for as long as it is open, so none is kept for a second request.
    http_.new_task_queue = [] { return new httplib::ThreadPool(kThreads); };
    http_.set_keep_alive_max_count(1).set_keep_alive_timeout(kIdleSeconds);
    http_.set_write_timeout(kStalledSeconds).set_tcp_nodelay(true);
    // The default, SO_REUSEPORT, would let a second server take half of the first one's requests.
    http_.set_socket_options([](int socket) {
      const int yes = 1;
      setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof(yes));
    });
    http_.set_default_headers(
        {{"Content-Security-Policy", page_policy("'self'") + "; frame-ancestors 'none'"},
         {"Cross-Origin-Resource-Policy", "same-origin"},
         {"X-Content-Type-Options", "nosniff"},
         {"Referrer-Policy", "no-referrer"},
         {"Cache-Control", "no-store"}});
    http_.set_pre_routing_handler([this](const Request& request, Response& response) {
      handle(request, response);
      return httplib::Server::HandlerResponse::Handled;
    });
  }

  void bind(int port) {
    errno = 0;
    port_ = port == 0 ? http_.bind_to_any_port(address_)
                      : (http_.bind_to_port(address_, port) ? port : -1);
    if (port_ > 0) return;
    if (errno == EADDRINUSE) {
      throw InputError("port {} of {} is in use: --port names another, and 0 picks a free one",
                       port, address_);
    }
    throw InputError("cannot listen on port {} of `{}`: {}", port, address_,
                     errno == EACCES ? std::strerror(errno) : "it is no address of this machine");
  }

  void handle(const Request& request, Response& response) const {
    ask_for_plain_answer(request);
    try {
      admit(request);
      route(request, response);
    } catch (const HttpError& error) {
      refuse(response, error);
    } catch (const std::exception& error) {
      refuse(response, {HttpStatus::ServerError, error.what()});
    }
  }

  void admit(const Request& request) const {
    const std::string host = request.get_header_value("Host");
    access_.check_host(host);
    if (request.has_header("Origin")) {
      Access::check_origin(request.get_header_value("Origin"), host);
    }
    access_.check_token(token_in(request));
    if (request.method != "GET" && request.method != "HEAD") {
      throw HttpError(HttpStatus::MethodNotAllowed, "the dashboard only reads: use GET");
    }
  }

  /// Browsers share a host's cookies among its ports.
  std::string cookie_prefix() const { return fmt::format("strop_token_{}=", port_); }

  std::optional<std::string> token_in(const Request& request) const {
    if (request.has_param("token")) return request.get_param_value("token");
    if (auto token = after(request.get_header_value("Authorization"), "Bearer ")) return token;
    for (std::string& cookie : split(request.get_header_value("Cookie"), ';')) {
      cookie.erase(0, cookie.find_first_not_of(' '));
      if (auto token = after(cookie, cookie_prefix())) return token;
    }
    return std::nullopt;
  }

  void route(const Request& request, Response& response) const {
    Parameters parameters = request.params;
    const bool has_token = parameters.erase("token") > 0 && access_.token();
    const std::string& path = request.path;
    if (path == "/" && has_token) {
      // The cookie takes the token out of the address bar, and so out of links that are shared.
      response.set_header("Set-Cookie",
                          cookie_prefix() + *access_.token() + "; Path=/; HttpOnly; SameSite=Lax");
      response.set_redirect("./", static_cast<int>(HttpStatus::SeeOther));
    } else if (path == "/") {
      reply(response, HttpStatus::Ok, page_html(), "text/html; charset=utf-8");
    } else if (path == "/page.css") {
      reply(response, HttpStatus::Ok, page_style(), "text/css; charset=utf-8");
    } else if (path == "/page.js") {
      reply(response, HttpStatus::Ok, page_script(), "text/javascript; charset=utf-8");
    } else if (const std::optional<std::string> file = after(path, kDownloads)) {
      send_download(response, prepare_download(site_, *file, parameters), site_.stop);
    } else {
      Snapshot snapshot(site_);
      reply(response, HttpStatus::Ok, answer(snapshot, path, parameters), kJsonType);
    }
  }

  Site site_;
  std::string address_;
  int port_ = 0;
  Access access_;
  std::stop_source stop_;
  httplib::Server http_;
  std::future<void> listening_;  ///< Last, so that its end waits for the requests in progress.
};

Server::Server(Site site, const std::string& address, int port) {
  if (address.empty()) throw InputError("the address to listen on is empty");
  const Survey check(site.database);
  // With a heap of its own, each thread would keep the memory of its largest answer.
  mallopt(M_ARENA_MAX, 1);
  listener_ = std::make_unique<Listener>(std::move(site), address, port);
}

Server::~Server() = default;

std::string Server::url() const { return listener_->url(); }

}  // namespace strop::dashboard
