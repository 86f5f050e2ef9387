// A DateTime is an ordinary object in the arena, whose fields only its attributes name.
#include "runtime/library/library.h"

#include <fmt/core.h>

#include <cstddef>
#include <utility>

#include "support/os/folder.h"

namespace ccs {
namespace {

constexpr std::int32_t kYearOfTm = 1900, kFirstYear = 1970, kLastYear = 2037;

struct DateTime {
  std::int32_t year = 0, month = 0, day = 0, hour = 0, minute = 0, second = 0, millisecond = 0;
  std::int32_t raw_time = -1;
};

Handle create(Library& library, const DateTime& fields) {
  Environment& env = library.env;
  const Address object = env.heap.new_object(env.types.host_type("DateTime"), sizeof fields);
  env.memory.store(object, fields);
  return {object};
}

template <std::size_t Offset>
std::int32_t field(Library& library, This self) {
  return library.env.memory.load<std::int32_t>(self.address + Address{Offset});
}

Handle now(Library& library) {
  if (library.clock) return new_date_time(library, library.clock());
  const auto time = std::chrono::system_clock::now().time_since_epoch();
  return new_date_time(library, std::chrono::floor<std::chrono::milliseconds>(time));
}

Handle from_raw_time(Library& library, std::int32_t seconds) {
  return new_date_time(library, std::chrono::seconds(seconds));
}

constexpr bool is_within(std::int32_t value, std::int32_t least, std::int32_t greatest) {
  return value >= least && value <= greatest;
}

Handle from_date(Library& library, std::int32_t year, std::int32_t month, std::int32_t day,
                 std::int32_t hour, std::int32_t minute, std::int32_t second) {
  const bool is_valid = is_within(year, kFirstYear, kLastYear) && is_within(month, 1, 12) &&
                        is_within(day, 1, 31) && is_within(hour, 0, 23) &&
                        is_within(minute, 0, 59) && is_within(second, 0, 59);
  if (!is_valid) {
    library.warn(fmt::format("DateTime: {}-{:02}-{:02} {:02}:{:02}:{:02} is no time from {} to {}",
                             year, month, day, hour, minute, second, kFirstYear, kLastYear));
    return create(library, {});
  }
  std::tm fields{};
  fields.tm_year = year - kYearOfTm;
  fields.tm_mon = month - 1;
  fields.tm_mday = day;
  fields.tm_hour = hour;
  fields.tm_min = minute;
  fields.tm_sec = second;
  fields.tm_isdst = -1;  // The time zone knows whether it is summer time.
  return new_date_time(library, std::chrono::seconds(std::mktime(&fields)));
}

}  // namespace

Handle new_date_time(Library& library, std::chrono::milliseconds time) {
  const auto seconds = std::chrono::floor<std::chrono::seconds>(time);
  const bool fits = seconds.count() >= 0 && std::in_range<std::int32_t>(seconds.count());
  const std::optional<std::tm> local =
      fits ? os::local_time(static_cast<std::time_t>(seconds.count())) : std::nullopt;
  if (!local) {
    library.warn(fmt::format("DateTime: the raw time {} is out of range", seconds.count()));
    return create(library, {});
  }
  return create(library, {.year = local->tm_year + kYearOfTm,
                          .month = local->tm_mon + 1,
                          .day = local->tm_mday,
                          .hour = local->tm_hour,
                          .minute = local->tm_min,
                          .second = local->tm_sec,
                          .millisecond = static_cast<std::int32_t>((time - seconds).count()),
                          .raw_time = static_cast<std::int32_t>(seconds.count())});
}

void define_date_time(Library& library) {
  library.define<now>("DateTime::get_Now");
  library.define<from_date>("DateTime::CreateFromDate");
  library.define<from_raw_time>("DateTime::CreateFromRawTime");
  library.define<field<offsetof(DateTime, year)>>("DateTime::get_Year");
  library.define<field<offsetof(DateTime, month)>>("DateTime::get_Month");
  library.define<field<offsetof(DateTime, day)>>("DateTime::get_DayOfMonth");
  library.define<field<offsetof(DateTime, hour)>>("DateTime::get_Hour");
  library.define<field<offsetof(DateTime, minute)>>("DateTime::get_Minute");
  library.define<field<offsetof(DateTime, second)>>("DateTime::get_Second");
  library.define<field<offsetof(DateTime, millisecond)>>("DateTime::get_Millisecond");
  library.define<field<offsetof(DateTime, raw_time)>>("DateTime::get_RawTime");
}

}  // namespace ccs
