#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/support/files.h"
#include "tools/bench/contender.h"
#include "tools/bench/shared_library.h"

namespace strop::bench {
namespace {

using Input = const float*;

class Export : public Contender {
 public:
  Export(const std::string& directory, int threads)
      : manifest_(nlohmann::json::parse(read_file(directory + "/manifest.json"))),
        prefix_(manifest_.at("name")),
        library_(fmt::format("{}/lib/lib{}.so", directory, prefix_)),
        threads_(threads) {
    library_.function<void(int)>(prefix_ + "_set_threads")(threads);
  }

  std::string name() const override { return "Strop"; }

  std::string description() const override {
    return "exported for " + manifest_.at("target").get<std::string>();
  }

  std::vector<Route> routes(const Case& item, const Buffers& buffers) const override {
    return {{is_tuned(item) ? "" : "not tuned", call_of(item, buffers)}};
  }

 private:
  bool is_tuned(const Case& item) const {
    const auto matches = [&](const nlohmann::json& variant) {
      return variant.at("sizes") == nlohmann::json(item.sizes()) &&
             variant.at("threads") == threads_;
    };
    return std::ranges::any_of(manifest_.at("kernels"), [&](const nlohmann::json& kernel) {
      return kernel.at("name") == item.kernel() &&
             std::ranges::any_of(kernel.at("variants"), matches);
    });
  }

  std::function<void()> call_of(const Case& item, const Buffers& buffers) const {
    const auto in = [&](size_t position) -> Input { return buffers.input(position); };
    float* out = buffers.output().data();
    if (item.is_matmul()) return bind(item, in(0), in(1), out, item.rows, item.depth, item.columns);
    if (item.is_elementwise()) return bind(item, in(0), out, item.rows);
    if (item.operation == Operation::Softmax)
      return bind(item, in(0), out, item.rows, item.columns);
    return bind(item, in(0), in(1), in(2), out, item.rows, item.columns);
  }

  template <typename... Arguments>
  std::function<void()> bind(const Case& item, Arguments... arguments) const {
    auto* kernel = library_.function<int(Arguments...)>(prefix_ + "_" + item.kernel());
    return [=] {
      if (const int status = kernel(arguments...)) throw Error("the kernel returned {}", status);
    };
  }

  nlohmann::json manifest_;
  std::string prefix_;
  SharedLibrary library_;
  int threads_;
};

}  // namespace

std::unique_ptr<Contender> load_export(const std::string& directory, int threads) {
  return std::make_unique<Export>(directory, threads);
}

}  // namespace strop::bench
