#include "base/date.h"

#include <chrono>

#include "base/format.h"
#include "base/text.h"

namespace gpuready {
namespace {

std::chrono::year_month_day to_calendar(Date date) { return std::chrono::year(date.year) / date.month / date.day; }

}  // namespace

std::optional<Date> Date::parse(std::string_view iso) {
  if (iso.size() != 10 || iso[4] != '-' || iso[7] != '-') return std::nullopt;
  const auto year = parse_number<std::uint16_t>(iso.substr(0, 4));
  const auto month = parse_number<std::uint8_t>(iso.substr(5, 2));
  const auto day = parse_number<std::uint8_t>(iso.substr(8, 2));
  if (!year || !month || !day) return std::nullopt;
  const Date date{*year, *month, *day};
  return to_calendar(date).ok() ? std::optional(date) : std::nullopt;
}

Date Date::from_unix_time(std::int64_t seconds) {
  const std::chrono::sys_seconds time{std::chrono::seconds(seconds)};
  const std::chrono::year_month_day date{std::chrono::floor<std::chrono::days>(time)};
  return {static_cast<int>(date.year()), static_cast<int>(static_cast<unsigned>(date.month())),
          static_cast<int>(static_cast<unsigned>(date.day()))};
}

std::string Date::str() const { return sprint("{:04}-{:02}-{:02}", year, month, day); }

int days_between(Date earlier, Date later) {
  using std::chrono::sys_days;
  return static_cast<int>((sys_days(to_calendar(later)) - sys_days(to_calendar(earlier))).count());
}

}  // namespace gpuready
