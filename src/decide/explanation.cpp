#include "decide/explanation.h"

#include <algorithm>
#include <limits>
#include <map>
#include <tuple>

#include "base/lists.h"
#include "decide/gpus.h"

namespace gpuready {
namespace {

// The machine's side of the story.
struct Witness {
  const Diagnosis& diagnosis;
  std::vector<Gpu> gpus;
  bool has_torch = false;
};

struct Proof {
  const Finding* finding = nullptr;
  const Finding* root = nullptr;  // which is the one to mend
};

std::optional<Proof> find_proof(const Cause& cause, const Witness& witness) {
  const auto bears_out = [&](const Finding& finding) {
    // Without a GPU this is seldom the machine that wrote the log, unless an error says where the GPU went.
    return contains(cause.findings, finding.id) && (!witness.gpus.empty() || finding.severity == Severity::error);
  };
  for (const auto& root : witness.diagnosis.findings) {
    const auto* finding = bears_out(root) ? &root : find_first(root.consequences, bears_out);
    if (finding != nullptr) return Proof{finding, &root};
  }
  return std::nullopt;
}

// A check that does not apply passes too, so passing counts only on a machine that could have had the fault.
bool is_ruled_out(const Cause& cause, const Witness& witness) {
  const auto vendor = cause.id.starts_with("nvidia-") ? Vendor::nvidia : Vendor::amd;
  const bool lies_below_torch = cause.area == Area::driver || cause.area == Area::access;
  return !cause.findings.empty() && (lies_below_torch || witness.has_torch) &&
         find_first(witness.gpus, [vendor](const Gpu& gpu) { return gpu.vendor == vendor; }) != nullptr &&
         std::all_of(cause.findings.begin(), cause.findings.end(),
                     [&](std::string_view id) { return contains(witness.diagnosis.passed, id); });
}

Match make_match(const Sighting& sighting, const Cause& cause, const std::optional<Proof>& proof) {
  Match match{.id = std::string(cause.id),
              .area = cause.area,
              .signature = std::string(sighting.signature->id),
              .line = sighting.line,
              .line_number = sighting.line_number,
              .cause = std::string(cause.what),
              .fix = {.text = std::string(cause.fix)}};
  if (!proof) return match;
  match.confirmed = true;
  match.finding = proof->root->id;
  match.fix = proof->root->fix;
  match.evidence = {proof->root->summary};
  append(match.evidence, proof->root->evidence);
  if (proof->finding != proof->root) match.evidence.push_back(proof->finding->summary);
  return match;
}

// Lower is likelier. Faults that the machine has come first, in doctor's order. The rest go by their message, and under
// one message a risk that the machine runs comes first and what it rules out last.
using Rank = std::tuple<std::ptrdiff_t, bool, std::ptrdiff_t, int>;

Rank rank_of(const Match& match, const std::optional<Proof>& proof, std::ptrdiff_t message, const Witness& witness) {
  if (proof && proof->root->severity != Severity::info)
    return {proof->root - witness.diagnosis.findings.data(), proof->finding != proof->root, message, 0};
  const int doubt = match.confirmed.value_or(true) ? 1 : 2;
  return {std::numeric_limits<std::ptrdiff_t>::max(), false, message, proof ? 0 : doubt};
}

}  // namespace

std::vector<Match> rank_causes(const Catalog& catalog, std::vector<Sighting> sightings, const Machine& machine,
                               const Diagnosis& diagnosis) {
  const Witness witness{diagnosis, identify_gpus(catalog, machine.hardware), machine.torch() != nullptr};
  std::stable_partition(sightings.begin(), sightings.end(), [](const auto& each) { return !each.signature->vague; });

  std::multimap<Rank, Match> ranked;
  std::vector<std::string_view> given;
  for (const auto& sighting : sightings) {
    for (const auto id : sighting.signature->causes) {
      const auto* cause = find_first(catalog.causes, [id](const Cause& each) { return each.id == id; });
      if (cause == nullptr || contains(given, id)) continue;
      given.push_back(id);
      const auto proof = find_proof(*cause, witness);
      auto match = make_match(sighting, *cause, proof);
      if (is_ruled_out(*cause, witness)) match.confirmed = false;
      const auto rank = rank_of(match, proof, &sighting - sightings.data(), witness);
      ranked.emplace(rank, std::move(match));
    }
  }
  std::vector<Match> matches;
  matches.reserve(ranked.size());
  for (auto& entry : ranked) matches.push_back(std::move(entry.second));
  return matches;
}

}  // namespace gpuready
