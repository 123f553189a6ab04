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
struct XGBoost {
  void* library = open_library();
  bool complete = library != nullptr;

  template <typename Function>
  Function* find(const char* symbol) {
    void* address = complete ? dlsym(library, symbol) : nullptr;
    complete = address != nullptr;
    return reinterpret_cast<Function*>(address);
  }

#define STROP_XGBOOST(member, symbol) decltype(symbol)* member = find<decltype(symbol)>(#symbol)
  STROP_XGBOOST(last_error, XGBGetLastError);
  STROP_XGBOOST(create_matrix, XGDMatrixCreateFromMat_omp);
  STROP_XGBOOST(set_floats, XGDMatrixSetFloatInfo);
  STROP_XGBOOST(set_integers, XGDMatrixSetUIntInfo);
  STROP_XGBOOST(free_matrix, XGDMatrixFree);
  STROP_XGBOOST(create_booster, XGBoosterCreate);
  STROP_XGBOOST(set_parameter, XGBoosterSetParam);
  STROP_XGBOOST(add_tree, XGBoosterUpdateOneIter);
  STROP_XGBOOST(predict, XGBoosterPredict);
  STROP_XGBOOST(free_booster, XGBoosterFree);
#undef STROP_XGBOOST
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

bool Ranker::is_installed() { return xgboost().complete; }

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
