// The links between the manual's pages, and from them into the repository.
#include <gmock/gmock.h>

#include "tests/docs/page.h"
#include "tests/harness/files.h"

namespace ccs::test {
namespace {

Page read_page(const std::string& path) { return parse_page(read_text(source_path(path))); }

void expect_target(const std::string& page, const std::string& link) {
  SCOPED_TRACE(page + " links to " + link);
  const std::size_t hash = link.find('#');
  const std::string folder = page.substr(0, page.rfind('/') + 1);
  const std::string file = hash == 0 ? page : folder + link.substr(0, hash);
  ASSERT_TRUE(exists(source_path(file)));
  if (hash != std::string::npos) {
    EXPECT_THAT(read_page(file).anchors, testing::Contains(link.substr(hash + 1)));
  }
}

TEST(Links, EachLeadsToAFileOrAHeading) {
  for (const std::string& page : manual_pages()) {
    for (const std::string& link : read_page(page).links) {
      if (!link.starts_with("https://")) expect_target(page, link);
    }
  }
}

TEST(Links, TheReadmeLeadsToEveryPage) {
  std::vector<std::string> reached = read_page("README.md").links;
  reached.emplace_back("README.md");
  for (const std::string& page : manual_pages()) EXPECT_THAT(reached, testing::Contains(page));
}

}  // namespace
}  // namespace ccs::test
