#pragma once

#include <memory>
#include <utility>

namespace darkforest::host {

// A member that lets its owner hand out callbacks which capture `this`.
class Lifeline {
 public:
  Lifeline() = default;
  Lifeline(const Lifeline&) = delete;
  Lifeline& operator=(const Lifeline&) = delete;

  // `callback`, made to do nothing once the owner is gone.
  template <typename Callback>
  auto Guard(Callback callback) const {
    return [owner = std::weak_ptr(alive_), callback = std::move(callback)](auto&&... arguments) {
      if (!owner.expired()) callback(std::forward<decltype(arguments)>(arguments)...);
    };
  }

 private:
  std::shared_ptr<bool> alive_ = std::make_shared<bool>();
};

}  // namespace darkforest::host
