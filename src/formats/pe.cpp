#include <algorithm>

#include "formats/sections.h"

namespace gpuready {
namespace {

constexpr std::string_view signature("PE\0\0", 4);
constexpr std::size_t header_size = 24;
constexpr std::size_t section_size = 40;

Result<std::uint64_t> header_offset(PageReader& file) {
  return file.read(0, 64).map([](std::string_view dos_header) -> std::uint64_t { return u32_at(dos_header, 60); });
}

}  // namespace

bool is_pe(PageReader& file) {
  return header_offset(file).and_then([&](std::uint64_t at) { return file.read(at, signature.size()); }) == signature;
}

Result<GpuSections> pe_gpu_sections(PageReader& file) {
  const auto offset = header_offset(file);
  const auto header = offset.and_then([&](std::uint64_t at) { return file.read(at, header_size); });
  if (!header) return fail(header.error());
  if (!header->starts_with(signature)) return fail("its PE header is corrupt");
  const Extent table{*offset + header_size + u16_at(*header, 20), u16_at(*header, 6) * section_size};
  if (const auto checked = inside(file.source(), table, "the section table"); !checked) return fail(checked.error());

  GpuSections found;
  for (auto at = table.offset; at < table.end(); at += section_size) {
    const auto section = file.read(at, section_size);
    if (!section) return fail(section.error());
    // The size in the file is rounded up, and the size in memory may take in zeros that the file leaves out.
    const auto in_memory = u32_at(*section, 8);
    const auto in_file = u32_at(*section, 16);
    const Extent extent{u32_at(*section, 20), in_memory == 0 ? in_file : std::min(in_memory, in_file)};
    if (extent.size == 0) continue;
    if (const auto checked = inside(file.source(), extent, "a section"); !checked) return fail(checked.error());
    if (section->starts_with(".hip_fat")) found.bundles.push_back(extent);
    if (section->starts_with(".kpackrf")) found.kpack_reference = extent;
  }
  return found;
}

}  // namespace gpuready
