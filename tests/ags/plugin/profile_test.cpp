// The profile that the plugin writes when a game ends.
#include <fmt/core.h>

#include <cstdlib>

#include "ags/bundle/bundle.h"
#include "framework/profiling/profile_file.h"
#include "tests/ags/plugin/plugin_test.h"
#include "tests/harness/files.h"

namespace ccs::test {
namespace {

class ProfileFile {
 public:
  explicit ProfileFile(const std::string& is_inexact = "") {
    set(bundle::kProfileVariable, folder_.path("profile"));
    set(bundle::kSamplesVariable, is_inexact);
    set(bundle::kCountsVariable, is_inexact);
  }
  ProfileFile(const ProfileFile&) = delete;
  ~ProfileFile() { set(bundle::kProfileVariable, ""); }

  // As in "work*3", with a "~" if it has no time.
  std::string calls() const {
    std::string text;
    for (const Profile::Site& site : decode_profile(read_text(folder_.path("profile"))).sites) {
      if (!site.is_line && site.count > 0)
        text += fmt::format(" {}*{}{} ", site.code.function, site.count,
                            site.total.count() == 0 ? "~" : "");
    }
    return text;
  }

 private:
  static void set(const char* variable, const std::string& value) {
#ifdef _WIN32
    _putenv_s(variable, value.c_str());
#else
    setenv(variable, value.c_str(), 1);
#endif
  }

  TemporaryFolder folder_;
};

TEST_P(Plugin, AProfileCountsCallsButNotWaitingHoweverTheGameEnds) {
  using testing::HasSubstr;
  const ProfileFile file;
  options_.last_words = [&] { return file.calls(); };
  start({.global = "void work() { int i; while (i < 500) i++; }" +
                   on_key("work(); Wait(2); work(); game.score++; if (key) QuitGame(0);")});
  const auto expected =
      testing::AllOf(HasSubstr(" work*2 "), HasSubstr(" on_key_press*1 "), HasSubstr(" Wait*1~ "));
  expect_end([&] { press(1); }, expected);
  press(0);
  ags_.reset();
  EXPECT_THAT(file.calls(), expected);
}

TEST_P(Plugin, SamplesAndCountsNeedNoHooks) {
  const ProfileFile file("1");
  start({.global =
             "void work() { int i; while (i < 500) i++; }" + on_key("work(); Wait(2); work();")});
  press(0);
  ags_.reset();
  EXPECT_THAT(file.calls(), testing::AllOf(testing::HasSubstr(" work*2"),
                                           testing::Not(testing::HasSubstr("Wait"))));
}

}  // namespace
}  // namespace ccs::test
