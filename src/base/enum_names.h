#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "base/text.h"

// An enumeration gets its text form from an `enum_names` overload beside it, in the enumerators' order.
namespace gpuready {

template <class... Texts>
constexpr std::array<std::string_view, sizeof...(Texts)> names(const Texts&... texts) {
  return {std::string_view(texts)...};
}

template <class Enum>
concept NamedEnum = requires(Enum value) {
  enum_names(value);
};

template <NamedEnum Enum>
constexpr std::string_view name_of(Enum value) {
  return enum_names(value)[static_cast<std::size_t>(value)];
}

template <NamedEnum Enum>
std::optional<Enum> parse_enum(std::string_view text) {
  constexpr auto all = enum_names(Enum{});
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (equal_ignoring_case(all[i], text)) return static_cast<Enum>(i);
  }
  return std::nullopt;
}

template <NamedEnum Enum>
std::string enum_choices() {
  return join(enum_names(Enum{}), ", ");
}

}  // namespace gpuready
