#include "search/model/ranker.h"

#include <dlfcn.h>
#include <sched.h>
#include <xgboost/c_api.h>

#include <array>
#include <cmath>
#include <utility>

#include "core/support/error.h"

namespace strop {
namespace {

constexpr int kRounds = 24;

/// The log-odds that the trees start from, that a schedule beats one whose estimate is e times its.
constexpr double kTrustInEstimate = 4;

constexpr std::array<std::pair<const char*, const char*>, 9> kParameters{{
    {"objective", "rank:pairwise"},
    {"tree_method", "hist"},
    {"max_bin", "32"},
    {"max_depth", "4"},
    {"min_child_weight", "0.1"},
    {"colsample_bynode", "0.5"},
    {"seed", "0"},
    {"nthread", "1"},
    {"verbosity", "0"},
}};

/// Under OMP_PROC_BIND, OpenMP pins the thread that loads it, and workers would inherit that.
void* open_library() {
  cpu_set_t cores;
  const bool known = sched_getaffinity(0, sizeof cores, &cores) == 0;
  void* library = nullptr;
  for (const char* name : {"libxgboost.so.0", "libxgboost.so"}) {
    if (library == nullptr) library = dlopen(name, RTLD_NOW | RTLD_LOCAL);
  }
  if (known) sched_setaffinity(0, sizeof cores, &cores);
  return library;
}

/// The library stays open for good.
class XGBoost {
 public:
  XGBoost() {
    bind(last_error, "XGBGetLastError");
    bind(create_matrix, "XGDMatrixCreateFromMat_omp");
    bind(set_floats, "XGDMatrixSetFloatInfo");
    bind(set_integers, "XGDMatrixSetUIntInfo");
    bind(free_matrix, "XGDMatrixFree");
    bind(create_booster, "XGBoosterCreate");
    bind(set_parameter, "XGBoosterSetParam");
    bind(add_tree, "XGBoosterUpdateOneIter");
    bind(predict, "XGBoosterPredict");
    bind(free_booster, "XGBoosterFree");
  }

  bool is_complete() const { return complete_; }

  decltype(XGBGetLastError)* last_error = nullptr;
  decltype(XGDMatrixCreateFromMat_omp)* create_matrix = nullptr;
  decltype(XGDMatrixSetFloatInfo)* set_floats = nullptr;
  decltype(XGDMatrixSetUIntInfo)* set_integers = nullptr;
  decltype(XGDMatrixFree)* free_matrix = nullptr;
  decltype(XGBoosterCreate)* create_booster = nullptr;
  decltype(XGBoosterSetParam)* set_parameter = nullptr;
  decltype(XGBoosterUpdateOneIter)* add_tree = nullptr;
  decltype(XGBoosterPredict)* predict = nullptr;
  decltype(XGBoosterFree)* free_booster = nullptr;

 private:
  template <typename Function>
  void bind(Function*& function, const char* symbol) {
    if (complete_) function = reinterpret_cast<Function*>(dlsym(library_, symbol));
    complete_ = function != nullptr;
  }

  void* library_ = open_library();
  bool complete_ = library_ != nullptr;
};

const XGBoost& xgboost() {
  static const XGBoost kLibrary;
  return kLibrary;
}

void check(int result) {
  if (result != 0) throw Error("XGBoost failed: {}", xgboost().last_error());
}

std::shared_ptr<void> matrix_of(const std::vector<const Features*>& rows) {
  std::vector<float> values;
  for (const Features* row : rows)
    values.insert(values.end(), row->values.begin(), row->values.end());
  DMatrixHandle matrix = nullptr;
  check(xgboost().create_matrix(values.data(), rows.size(), rows.front()->values.size(), NAN,
                                &matrix, 1));
  return {matrix, xgboost().free_matrix};
}

/// Null if there is nothing to learn.
std::shared_ptr<void> training_matrix(const std::vector<SampleGroup>& groups) {
  std::vector<const Features*> rows;
  std::vector<float> labels;
  std::vector<float> margins;
  std::vector<unsigned> sizes;
  for (const SampleGroup& group : groups) {
    if (group.size() < 2 || group.front().features.values.empty()) continue;
    sizes.push_back(static_cast<unsigned>(group.size()));
    for (const auto& [features, cost] : group) {
      rows.push_back(&features);
      labels.push_back(static_cast<float>(group.front().cost / cost));
      margins.push_back(static_cast<float>(-kTrustInEstimate * std::log(features.estimate)));
    }
  }
  if (rows.empty() || !Ranker::is_installed()) return nullptr;

  std::shared_ptr<void> matrix = matrix_of(rows);
  check(xgboost().set_floats(matrix.get(), "label", labels.data(), labels.size()));
  check(xgboost().set_floats(matrix.get(), "base_margin", margins.data(), margins.size()));
  check(xgboost().set_integers(matrix.get(), "group", sizes.data(), sizes.size()));
  return matrix;
}

}  // namespace

bool Ranker::is_installed() { return xgboost().is_complete(); }

std::optional<Ranker> Ranker::train(const std::vector<SampleGroup>& groups) {
  const std::shared_ptr<void> matrix = training_matrix(groups);
  if (!matrix) return std::nullopt;

  DMatrixHandle data = matrix.get();
  BoosterHandle booster = nullptr;
  check(xgboost().create_booster(&data, 1, &booster));
  Ranker ranker(std::shared_ptr<void>(booster, xgboost().free_booster));
  for (const auto& [name, value] : kParameters)
    check(xgboost().set_parameter(booster, name, value));
  for (int round = 0; round < kRounds; ++round) check(xgboost().add_tree(booster, round, data));
  return ranker;
}

std::vector<double> Ranker::scores(const std::vector<const Features*>& schedules) const {
  if (schedules.empty()) return {};
  constexpr int kMarginsOnly = 1;
  const std::shared_ptr<void> matrix = matrix_of(schedules);
  bst_ulong count = 0;
  const float* margins = nullptr;
  check(xgboost().predict(booster_.get(), matrix.get(), kMarginsOnly, 0, 0, &count, &margins));

  std::vector<double> result(schedules.size());
  for (size_t i = 0; i < result.size(); ++i) {
    result[i] = std::log(schedules[i]->estimate) - (margins[i] / kTrustInEstimate);
  }
  return result;
}

}  // namespace strop
