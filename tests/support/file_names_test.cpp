#include "support/os/file_names.h"

#include <gtest/gtest.h>

namespace ccs {
namespace {

TEST(FileNames, APortableStemIsPlainOnEverySystem) {
  EXPECT_EQ(portable_stem("Clarissa's Moods é"), "Clarissa's Moods é");
  EXPECT_EQ(portable_stem("../a\\b:c"), "_.._a_b_c");
  EXPECT_EQ(portable_stem("aux .x"), "_aux .x");
  EXPECT_EQ(portable_stem(std::string(199, 'a') + "é"), std::string(199, 'a') + '_');
}

}  // namespace
}  // namespace ccs
