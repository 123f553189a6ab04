#pragma once

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <optional>
#include <utility>

namespace strop {

/// Passes one message at a time from one thread to another.
template <typename Message>
class Mailbox {
 public:
  /// Replaces one that was not taken.
  void put(Message message) {
    const std::scoped_lock lock(mutex_);
    message_ = std::move(message);
    arrived_.notify_one();
  }

  Message take() {
    std::unique_lock lock(mutex_);
    arrived_.wait(lock, [&] { return message_.has_value(); });
    return std::exchange(message_, std::nullopt).value();
  }

  /// Empty if none arrives in time.
  std::optional<Message> take_within(double seconds) {
    std::unique_lock lock(mutex_);
    arrived_.wait_for(lock, std::chrono::duration<double>(seconds),
                      [&] { return message_.has_value(); });
    return std::exchange(message_, std::nullopt);
  }

 private:
  std::mutex mutex_;
  std::condition_variable arrived_;
  std::optional<Message> message_;
};

}  // namespace strop
