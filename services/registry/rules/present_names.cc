#include "services/registry/rules/present_names.h"

#include <vector>

namespace darkforest::registry {

PresentNames::PresentNames(const Season& season) {
  for (const v1::Event& event : season.facts().renames()) {
    names_[PlayerOf(event.renamed())] = event.renamed().name();
    version_ = event.number();
  }
}

void PresentNames::WriteInto(google::protobuf::Message& message) const {
  using google::protobuf::FieldDescriptor;
  if (names_.empty()) return;
  const google::protobuf::Reflection& values = *message.GetReflection();
  const FieldDescriptor* const name = message.GetDescriptor()->FindFieldByName("name");
  std::vector<const FieldDescriptor*> fields;
  values.ListFields(message, &fields);
  for (const FieldDescriptor* field : fields) {
    if (field->message_type() != nullptr && field->is_repeated()) {
      for (int i = 0; i < values.FieldSize(message, field); ++i) {
        WriteInto(*values.MutableRepeatedMessage(&message, field, i));
      }
    } else if (field->message_type() != nullptr) {
      WriteInto(*values.MutableMessage(&message, field));
    } else if (name != nullptr && field->cpp_type() == FieldDescriptor::CPPTYPE_UINT32 &&
               (field->name() == "player" || field->name() == "winner")) {
      const auto found = names_.find(PlayerNumber(values.GetUInt32(message, field)));
      if (found != names_.end()) values.SetString(&message, name, found->second);
    }
  }
}

void PresentNames::WriteIntoEvent(v1::Event& event) const {
  if (event.number() < version_) WriteInto(event);
  if (event.has_renamed()) event.mutable_renamed()->clear_old_name();
}

}  // namespace darkforest::registry
