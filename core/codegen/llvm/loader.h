#pragma once

#include <memory>
#include <string>
#include <string_view>

namespace strop {

/// An object file, linked into this process against its C and math libraries. Objects share
/// nothing, so they may define the same symbols and be loaded on any thread.
class LoadedObject {
 public:
  /// Throws Error if the object is damaged, lacks `entry` or needs a symbol that nothing defines.
  LoadedObject(std::string_view object, const std::string& entry);

  /// Frees the code.
  ~LoadedObject();

  void* entry_address() const { return entry_address_; }

  /// Of another symbol that the object defines. Null if there is none.
  void* address_of(const std::string& symbol) const;

 private:
  struct Session;
  std::unique_ptr<Session> session_;
  void* entry_address_ = nullptr;
};

}  // namespace strop
