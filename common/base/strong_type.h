// A value that cannot be passed where another kind of value is expected, though both are held in
// the same type:
//
//   using PlayerNumber = StrongType<struct PlayerTag, uint32_t>;
//
// It has the size and layout of a `T`, so it may be part of a record that is stored as it lies in
// memory. A kind that can be moved along, as an instant can by some seconds, names the type of that
// distance as `Span`. Other kinds have no arithmetic.
#pragma once

#include <compare>
#include <concepts>
#include <utility>

namespace darkforest {

template <typename Tag, typename T, typename Span = void>
class StrongType {
 public:
  constexpr StrongType() = default;
  constexpr explicit StrongType(T value) : value_(std::move(value)) {}

  constexpr const T& value() const { return value_; }

  friend constexpr auto operator<=>(const StrongType&, const StrongType&) = default;

  template <std::convertible_to<Span> S>
  constexpr StrongType operator+(S span) const {
    return StrongType(static_cast<T>(value_ + span));
  }
  template <std::convertible_to<Span> S>
  constexpr StrongType operator-(S span) const {
    return StrongType(static_cast<T>(value_ - span));
  }
  constexpr Span operator-(const StrongType& earlier) const
    requires std::integral<Span>
  {
    return static_cast<Span>(value_ - earlier.value_);
  }

  template <typename Hash>
  friend Hash AbslHashValue(Hash hash, const StrongType& self) {
    return Hash::combine(std::move(hash), self.value_);
  }

 private:
  T value_{};
};

}  // namespace darkforest
