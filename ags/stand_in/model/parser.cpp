// The text parser, which goes by the project's groups of words.
#include <algorithm>

#include "ags/stand_in/model/subjects.h"
#include "support/ascii.h"

namespace ccs::stand_in {
namespace {

constexpr int kUnknownWord = -1, kIgnoredWord = 0, kAnyWord = 29999, kRestOfLine = 30000;

// One place of a sentence, as in "take,get" or "[the]".
struct Slot {
  std::vector<int> groups{};
  bool is_optional = false;

  bool has(int group) const { return std::ranges::count(groups, group) != 0; }
};

struct Sentence {
  std::vector<Slot> slots;
  std::string unknown_word;  // The first.
};

bool is_in_word(char c) {
  return ascii::is_word(c) || c == '-' || c == '\'' || static_cast<unsigned char>(c) > INT8_MAX;
}

int group_of(const World& world, std::string_view word) {
  const auto found = world.setup.words.find(word);
  return found != world.setup.words.end() ? found->second : kUnknownWord;
}

// The project may list a phrase such as "pick up".
std::string_view longest_phrase(const World& world, std::string_view text) {
  constexpr std::size_t kLongestPhrase = 100;
  std::size_t best = 0;
  for (std::size_t end = 1; end <= text.size() && (best == 0 || end < kLongestPhrase); ++end) {
    if (end < text.size() && is_in_word(text[end])) continue;
    if (best == 0 || group_of(world, text.substr(0, end)) != kUnknownWord) best = end;
  }
  return text.substr(0, best);
}

Sentence parse_sentence(const World& world, const std::string& written) {
  const std::string lower = ascii::lower(written);
  Sentence sentence;
  bool is_optional = false, is_alternative = false;
  for (std::string_view rest = lower; !rest.empty();) {
    if (!is_in_word(rest[0])) {
      if (rest[0] == '[' || rest[0] == ']') is_optional = rest[0] == '[';
      is_alternative = rest[0] == ',' && !sentence.slots.empty();
      rest.remove_prefix(1);
      continue;
    }
    const std::string_view phrase = longest_phrase(world, rest);
    rest.remove_prefix(phrase.size());
    const int group = group_of(world, phrase);
    if (group == kUnknownWord && sentence.unknown_word.empty()) sentence.unknown_word = phrase;
    if (!is_alternative) sentence.slots.push_back({{}, is_optional});
    sentence.slots.back().groups.push_back(group);
  }
  return sentence;
}

bool matches(const std::vector<Value>& typed, const std::vector<Slot>& pattern) {
  auto slot = pattern.begin();
  for (const Value& word : typed) {
    if (word.number() == kIgnoredWord) continue;
    const auto fits = [&] { return slot->has(word.number()) || slot->has(kAnyWord); };
    while (slot != pattern.end() && slot->is_optional && !fits()) ++slot;
    if (slot != pattern.end() && slot->has(kRestOfLine)) return true;
    if (slot == pattern.end() || !fits()) return false;
    ++slot;
  }
  return !pattern.empty() && std::all_of(slot, pattern.end(), [](const Slot& left) {
    return left.is_optional || left.has(kRestOfLine);
  });
}

}  // namespace

void model_parser(Model& model) {
  model.add("ParseText Parser::ParseText", [](Call& c) {
    const Sentence sentence = parse_sentence(c.world, c.text(0));
    Thing& parser = c.world.store.statics("Parser");
    parser.items.clear();
    for (const Slot& slot : sentence.slots) parser.items.emplace_back(slot.groups.front());
    parser.set("unknown", sentence.unknown_word.empty() ? Value() : sentence.unknown_word);
  });
  model.add("Said Parser::Said", [](Call& c) {
    return matches(c.world.store.statics("Parser").items, parse_sentence(c.world, c.text(0)).slots);
  });
  model.add("Parser::SaidUnknownWord", [](Call& c) { return c.self.get("unknown"); });
  model.add("Parser::FindWordID",
            [](Call& c) { return group_of(c.world, ascii::lower(c.text(0))); });
}

}  // namespace ccs::stand_in
