#include "framework/profiling/profile_file.h"

#include "support/archive.h"

namespace ccs {
namespace {

std::uint64_t ticks_in(Profile::Time time) { return static_cast<std::uint64_t>(time.count()); }

Profile::Time read_time(ArchiveReader& in) {
  return Profile::Time(static_cast<std::int64_t>(in.number(INT64_MAX)));
}

}  // namespace

std::string encode_profile(const Profile& profile) {
  ArchiveWriter out;
  out.number(profile.is_exact ? 1 : 0).number(ticks_in(profile.total)).number(profile.sites.size());
  for (const auto& [code, is_line, count, own, total] : profile.sites) {
    out.number(code.number).text(code.function).text(code.file).number(code.line);
    out.number(is_line ? 1 : 0).number(count).number(ticks_in(own)).number(ticks_in(total));
  }
  out.number(profile.chains.size() - 1);
  for (const auto& [caller, function, own] : std::span(profile.chains).subspan(1)) {
    out.number(caller).number(function).number(ticks_in(own));
  }
  out.number(profile.allocations.size());
  for (const auto& [type, made] : profile.allocations)
    out.text(type).number(made.objects).number(made.bytes);
  return std::move(out.bytes);
}

Profile decode_profile(std::string_view bytes) {
  ArchiveReader in(bytes);
  Profile profile;
  profile.is_exact = in.flag();
  profile.total = read_time(in);
  profile.sites = in.list([&] {
    Profile::Site site{{in.word(), in.text(), in.text(), in.word()},
                       in.flag(),
                       in.number(),
                       read_time(in),
                       read_time(in)};
    if (!site.code.file.empty()) site.code.module = ModuleId();
    return site;
  });
  for (std::uint64_t left = in.number(); left > 0; --left) {
    const Profile::Chain chain{in.word(), in.word(), read_time(in)};
    if (chain.caller >= profile.chains.size() || chain.function >= profile.sites.size())
      ArchiveReader::refuse();
    profile.chains.push_back(chain);
  }
  for (std::uint64_t left = in.number(); left > 0; --left) {
    Profile::Allocations& made = profile.allocations[in.text()];
    made = {in.number(), in.number()};
  }
  return profile;
}

}  // namespace ccs
