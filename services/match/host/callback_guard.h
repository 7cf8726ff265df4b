#pragma once

#include <memory>
#include <utility>

namespace darkforest::host {

// Lets an object hand out callbacks that capture `this` and may outlive it. Make it a member.
class CallbackGuard {
 public:
  CallbackGuard() = default;
  CallbackGuard(const CallbackGuard&) = delete;
  CallbackGuard& operator=(const CallbackGuard&) = delete;

  // `callback`, made to do nothing once the owner is gone.
  template <typename Callback>
  auto Wrap(Callback callback) const {
    return [owner = std::weak_ptr(alive_), callback = std::move(callback)](auto&&... arguments) {
      if (!owner.expired()) callback(std::forward<decltype(arguments)>(arguments)...);
    };
  }

 private:
  std::shared_ptr<bool> alive_ = std::make_shared<bool>();
};

}  // namespace darkforest::host
