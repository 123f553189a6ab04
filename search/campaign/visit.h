#pragma once

#include <atomic>
#include <cstdint>
#include <exception>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <variant>

#include "measure/stopwatch.h"
#include "search/campaign/lanes.h"
#include "search/campaign/mailbox.h"
#include "search/campaign/prospect.h"
#include "search/tuner/search.h"

namespace strop {

/// One workload's stay in a lane. Its search lives and dies on a thread of its own, as workers
/// inherit the mask of the thread that starts them, and are killed when that thread ends.
class Visit {
 public:
  /// Goes on for about that long, and in any case until a candidate has worked.
  struct Continue {
    double seconds = 0;
  };
  struct Close {
    TuneEnd end = TuneEnd::TimeSpent;
    double seconds = 0;  ///< At most.
  };
  struct Pause {};
  using Order = std::variant<Continue, Close, Pause>;

  /// The answer to an order. With a result or an error, the visit is over.
  struct Report {
    std::optional<Slice> slice;        ///< Of a search that went on.
    std::optional<TuneEnd> end;        ///< If the search ended by itself.
    std::optional<TuneResult> result;  ///< Once it has closed, or been paused or cut short.
    std::exception_ptr error;
  };

  /// Goes on with that run. The monitor's `log` and `notice` are called on the visit's thread.
  Visit(TuneRequest request, RecordId run, Lane lane, std::string database_path,
        TuneMonitor monitor);
  Visit(const Visit&) = delete;
  Visit& operator=(const Visit&) = delete;
  ~Visit();

  const Lane& lane() const { return lane_; }
  TuneProgress progress() const;

  /// The report of the order before must have been taken.
  void give(Order order) { orders_.put(order); }

  /// Empty if it is still at work after that long.
  std::optional<Report> await(double seconds) { return reports_.take_within(seconds); }

  /// Abandons the trial or the closing at hand, and ends the visit with the run left open.
  void cut_short() { stop_ = true; }

 private:
  void work();
  Report follow_orders(Search& search);
  Report continue_search(Search& search, double seconds);
  void await_order(Search& search);
  void accept(Order order);
  Slice slice_so_far() const;

  TuneRequest request_;
  RecordId run_;
  Lane lane_;
  std::string database_path_;
  TuneMonitor monitor_;

  std::atomic<bool> stop_ = false;
  Mailbox<Order> orders_;
  Mailbox<Report> reports_;
  mutable std::mutex progress_mutex_;
  TuneProgress progress_;

  // The thread's own.
  Order order_ = Pause();
  Stopwatch since_order_;
  std::optional<double> set_up_seconds_;

  std::thread thread_;
};

}  // namespace strop
