#include "app/explain.h"

#include <limits>

#include "app/doctor.h"
#include "base/format.h"
#include "decide/explanation.h"
#include "formats/log_reader.h"
#include "host/user_files.h"
#include "model/examined_machine.h"

namespace gpuready {
namespace {

std::vector<Sighting> search_log(const Catalog& catalog, const std::function<void(LogReader&)>& feed) {
  LogMatcher matcher(catalog.signatures);
  LogReader reader([&matcher](std::string_view text, std::uint64_t number) { matcher.read_line(text, number); });
  feed(reader);
  reader.finish();
  return matcher.sightings();
}

Explanation explain(const Session& session, const std::vector<Sighting>& sightings) {
  if (sightings.empty()) return {};
  const auto& catalog = session.catalog();
  const auto machine = session.examine();
  if (machine) return {.matches = rank_causes(catalog, sightings, *machine, diagnose_machine(catalog, *machine))};
  return {.matches = rank_causes(catalog, sightings, {}, {}),
          .warnings = {sprint("the causes were not checked against the machine: {}", machine.error().message)}};
}

}  // namespace

Result<Explanation> explain_file(const Session& session, const std::string& path) {
  Result<void> read;
  const auto sightings = search_log(session.catalog(), [&](LogReader& reader) {
    read = read_in_pieces(path, std::numeric_limits<std::uint64_t>::max(),
                          [&reader](std::string_view piece) { reader.read(piece); });
  });
  return read.map([&] { return explain(session, sightings); });
}

Explanation explain_text(const Session& session, std::string_view text) {
  return explain(session, search_log(session.catalog(), [text](LogReader& reader) { reader.read(text); }));
}

}  // namespace gpuready
