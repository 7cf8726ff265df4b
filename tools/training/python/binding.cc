#include "tools/training/python/binding.h"

#include <optional>
#include <vector>

#include "common/base/status.h"
#include "services/match/engine/messages.h"

namespace darkforest::training {

void Raise(const absl::Status& status) {
  const py::object type = py::module_::import("darkforest.errors").attr("DarkforestError");
  const py::object error = type(std::string(ReasonOf(status)), std::string(SentenceOf(status)));
  PyErr_SetObject(type.ptr(), error.ptr());
  throw py::error_already_set();
}

Bytes32 ParseSeed(const std::string& bytes) {
  const std::optional<Bytes32> seed = FromBytes(bytes);
  if (!seed) throw py::value_error("a seed has 32 bytes");
  return *seed;
}

EncodingTables TablesFrom(const py::tuple& fields) {
  using Texts = std::vector<std::string>;
  return {fields[0].cast<std::string>(), fields[1].cast<std::string>(),
          fields[2].cast<std::string>(), fields[3].cast<Texts>(), fields[4].cast<Texts>()};
}

py::tuple SnapshotOf(const v1::MatchSettings& settings, const Match& match, const Bytes32& seed) {
  v1::Frame frame;
  FillFrame(match, frame);
  return py::make_tuple(py::bytes(settings.SerializeAsString()),
                        py::bytes(frame.SerializeAsString()), py::bytes(AsString(seed)),
                        match.order_draws());
}

Encoding::StateArrays Buffers::TakeState(const py::tuple& arrays, const Match& match,
                                         size_t count) {
  const size_t cells = count * match.board().rows() * match.board().cols();
  const size_t seats = count * match.seats();
  return {Take<uint8_t>(arrays[0], cells), Take<int32_t>(arrays[1], cells),
          Take<int32_t>(arrays[2], seats * (Encoding::kPlayerNumbers + Inventory::kKinds)),
          Take<int32_t>(arrays[3], count * Encoding::kClockNumbers)};
}

void* Buffers::TakeBytes(py::handle array, size_t bytes, bool writable) {
  Py_buffer buffer;
  if (PyObject_GetBuffer(array.ptr(), &buffer, writable ? PyBUF_WRITABLE : PyBUF_SIMPLE) != 0) {
    throw py::error_already_set();
  }
  held_.push_back(buffer);
  if (static_cast<size_t>(buffer.len) != bytes)
    throw py::value_error("an array has the wrong size");
  return buffer.buf;
}

}  // namespace darkforest::training

PYBIND11_MODULE(darkforest_engine, module) {
  module.doc() = "The compiled engine behind darkforest.training, which is the way to use it.";
  darkforest::training::BindMatches(module);
  darkforest::training::BindPosition(module);
}
