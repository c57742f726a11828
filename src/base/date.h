#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace gpuready {

struct Date {
  int year = 1970;
  int month = 1;
  int day = 1;

  static std::optional<Date> parse(std::string_view iso);
  static Date from_unix_time(std::int64_t seconds);
  std::string str() const;
  auto operator<=>(const Date&) const = default;
};

int days_between(Date earlier, Date later);

}  // namespace gpuready
