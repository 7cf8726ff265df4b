#include "tools/audit/export_file.h"

#include <istream>
#include <ostream>

#include "absl/strings/match.h"
#include "common/base/hash.h"
#include "common/base/status.h"
#include "google/protobuf/io/coded_stream.h"
#include "google/protobuf/io/zero_copy_stream_impl.h"
#include "google/protobuf/util/delimited_message_util.h"
#include "services/match/replay/replay.h"
#include "tools/audit/auditor.h"

namespace darkforest::audit {
namespace {

constexpr absl::string_view kExportName = "darkforest export ";
constexpr absl::string_view kExportFirstLine = "darkforest export 2\n";
constexpr size_t kEventBytesPerRecord = 1 << 16;
constexpr uint32_t kMostRecordBytes = kMostReplayBytes + (1 << 20);

template <typename... Pieces>
absl::Status BadExport(absl::string_view reason, const Pieces&... sentence) {
  return Refusal(absl::StatusCode::kDataLoss, reason, sentence...);
}

absl::Status ReadFirstLine(std::istream& in) {
  std::string line(kExportFirstLine.size(), '\0');
  in.read(line.data(), std::ssize(line));
  // Format 1 is the same, without the events and fields that came with rules 2.
  if (line == kExportFirstLine || line == "darkforest export 1\n") return absl::OkStatus();
  if (in && absl::StartsWith(line, kExportName)) {
    return BadExport("export_too_new", "a newer darkforest wrote this export; audit it with one");
  }
  return BadExport("not_an_export", "this is no export; make one with `darkforest export season`");
}

absl::StatusOr<v1::ExportRecord> ReadRecord(google::protobuf::io::ZeroCopyInputStream& in,
                                            uint64_t last_event) {
  google::protobuf::io::CodedInputStream coded(&in);
  uint32_t size = 0;
  std::string bytes;
  if (!coded.ReadVarint32(&size) ||
      (size <= kMostRecordBytes && !coded.ReadString(&bytes, static_cast<int>(size)))) {
    return BadExport("export_cut", "the file is cut short after event ", last_event,
                     "; export or copy it again");
  }
  v1::ExportRecord record;
  if (size > kMostRecordBytes || !record.ParseFromString(bytes)) {
    return BadExport("export_altered", "the record after event ", last_event,
                     " cannot be read; export the season again");
  }
  return record;
}

absl::Status CheckRecord(const v1::ExportRecord& record, Auditor& auditor) {
  const uint64_t first = auditor.last_event() + 1;
  for (int i = 0; i < record.events_size(); ++i) {
    std::optional<absl::string_view> replay;
    if (record.has_replay() && i + 1 == record.events_size()) replay = record.replay();
    DF_RETURN_IF_ERROR(auditor.CheckEvent(record.events(i), replay));
  }
  if (record.head() != AsView(auditor.head())) {
    return BadExport("export_altered", "events ", first, " to ", auditor.last_event(),
                     " do not lead to their recorded head; export the season again");
  }
  return record.has_standings() ? auditor.CheckStandings(record.standings()) : absl::OkStatus();
}

}  // namespace

ExportWriter::ExportWriter(std::ostream& out) : out_(out) { out_ << kExportFirstLine; }

void ExportWriter::AddEvent(absl::string_view stored, std::optional<std::string> replay) {
  head_ = NextHead(head_, stored);
  record_.add_events(std::string(stored));
  record_bytes_ += stored.size();
  if (replay) record_.set_replay(*std::move(replay));
  if (record_.has_replay() || record_bytes_ >= kEventBytesPerRecord) Flush();
}

void ExportWriter::AddStandings(v1::ListStandingsResponse page) {
  *record_.mutable_standings() = std::move(page);
  Flush();
}

void ExportWriter::Finish() {
  record_.set_last(true);
  Flush();
}

void ExportWriter::Flush() {
  record_.set_head(AsString(head_));
  if (!google::protobuf::util::SerializeDelimitedToOstream(record_, &out_)) {
    out_.setstate(std::ios::failbit);
  }
  record_.Clear();
  record_bytes_ = 0;
}

absl::StatusOr<v1::AuditReport> AuditExport(std::istream& in, std::vector<KeptReceipts> receipts) {
  DF_RETURN_IF_ERROR(ReadFirstLine(in));
  google::protobuf::io::IstreamInputStream records(&in);
  Auditor auditor(std::move(receipts));
  for (bool last = false; !last;) {
    DF_ASSIGN_OR_RETURN(const v1::ExportRecord record, ReadRecord(records, auditor.last_event()));
    DF_RETURN_IF_ERROR(CheckRecord(record, auditor));
    last = record.last();
  }
  if (google::protobuf::io::CodedInputStream(&records).Skip(1)) {
    return BadExport("export_altered",
                     "something follows the last record; export the season again");
  }
  return auditor.Finish();
}

}  // namespace darkforest::audit
