#pragma once

#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <cstdint>
#include <string>
#include <type_traits>
#include <utility>

#include "absl/container/inlined_vector.h"
#include "absl/status/statusor.h"
#include "common/base/bytes.h"
#include "darkforest/v1/settings.pb.h"
#include "services/match/engine/match.h"
#include "tools/training/encoding.h"

// What the classes of the module `darkforest_engine` share. Only the Python package calls them.
// Messages cross as bytes, and arrays by the buffer protocol, so that the module fits any version
// of Protobuf and of NumPy.
namespace darkforest::training {

namespace py = pybind11;

void BindMatches(py::module_& module);
void BindPosition(py::module_& module);

// Raises a refusal as a DarkforestError.
[[noreturn]] void Raise(const absl::Status& status);

template <typename Value>
Value OrRaise(absl::StatusOr<Value> result) {
  if (!result.ok()) Raise(result.status());
  return *std::move(result);
}

template <typename Message>
Message ParseMessage(const std::string& bytes) {
  Message message;
  if (!message.ParseFromString(bytes)) throw py::value_error("a message does not parse");
  return message;
}

Bytes32 ParseSeed(const std::string& bytes);

// From the fields of EncodingTables, in order.
EncodingTables TablesFrom(const py::tuple& fields);

// The settings, the frame, the seed and the order's draws: all that a Position is made from.
py::tuple SnapshotOf(const v1::MatchSettings& settings, const Match& match, const Bytes32& seed);

// Holds on to the memory of contiguous arrays for as long as it lasts.
class Buffers {
 public:
  Buffers() = default;
  Buffers(const Buffers&) = delete;
  Buffers& operator=(const Buffers&) = delete;
  ~Buffers() {
    for (Py_buffer& buffer : held_) PyBuffer_Release(&buffer);
  }

  // Raises unless `array` has the size of `count` values, and can be written unless they are const.
  template <typename Value>
  Value* Take(py::handle array, size_t count) {
    return static_cast<Value*>(TakeBytes(array, count * sizeof(Value), !std::is_const_v<Value>));
  }

  // Takes the arrays of the whole state of `count` matches like `match`.
  Encoding::StateArrays TakeState(const py::tuple& arrays, const Match& match, size_t count);

 private:
  void* TakeBytes(py::handle array, size_t bytes, bool writable);

  absl::InlinedVector<Py_buffer, 8> held_;
};

}  // namespace darkforest::training
