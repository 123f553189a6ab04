#pragma once

#include <gmock/gmock.h>

#include <set>
#include <string>
#include <vector>

#include "core/frontend/notation.h"
#include "db/database.h"
#include "search/tuner/device.h"
#include "search/tuner/tuner.h"
#include "tests/measure/scripted_worker/script.h"

namespace strop {

inline constexpr const char* kMatmul =
    "def matmul(float(M,K) A, float(K,N) B) -> (C) { C(m,n) +=! A(m,k) * B(k,n) }";

class TunerTest : public testing::Test {
 protected:
  TunerTest() {
    set_kernel(kMatmul, {{"M", 24}, {"N", 64}, {"K", 40}});
    DeviceRecord device = host_device(request_.target);
    store_limits(device, 1, {.operations_per_second = 1e12, .bandwidths = {{1024, 1e12}}});
    database_.add_device(device);
  }

  void set_kernel(const std::string& source, const Sizes& sizes) {
    request_.source = source;
    request_.program = parse_notation({"test.tc", source}).front();
    request_.sizes = sizes;
  }

  TuneResult tune_for(Budget budget, const TuneMonitor& monitor = {}) {
    request_.budget = budget;
    TuneResult result = tune(request_, database_, monitor);
    trials_ = database_.trials(result.workload);
    return result;
  }

  TuneResult interrupt_after(int64_t trials, Budget budget) {
    std::atomic<bool> stop = false;
    return tune_for(budget, {.stop = &stop, .progress = [&](const TuneProgress& now) {
                               stop = now.trials >= trials;
                             }});
  }

  /// The machine is busy until the last trial is over.
  TuneResult tune_in_a_passing_disturbance(int64_t trials) {
    return tune_for({.trials = trials}, {.progress = [&](const TuneProgress& now) {
                      script_.set_busy(now.trials < trials);
                    }});
  }

  std::vector<std::string> statuses() const {
    std::vector<std::string> result;
    for (const TrialRecord& trial : trials_) result.push_back(trial.status);
    return result;
  }

  size_t distinct_codes() const {
    std::set<std::string> digests;
    for (const TrialRecord& trial : trials_) digests.insert(trial.code_digest);
    return digests.size();
  }

  Database open_database() const { return Database::open(script_.folder() + "/test.db"); }

  WorkerScript script_;
  Database database_ = open_database();
  TuneRequest request_{
      .target = parse_target("cpu", 1), .worker = script_.command(), .compilers = 1};
  std::vector<TrialRecord> trials_;
};

}  // namespace strop
