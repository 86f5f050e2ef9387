/* Port of tokens.asc. As is usual in C, it compares the text where it lies. */
#include <stdio.h>
#include <string.h>

enum { ITEMS = 200, ROUNDS = 900 };

static int scan(const char* text) {
  int depth = 2, hash = 0;
  for (; *text; text++) {
    if (*text == '{' || *text == '[') {
      depth++;
    } else if (*text == '}' || *text == ']') {
      depth--;
    } else if (*text == ',') {
      hash = (hash * 31 + depth) % 1000003;
    } else if (strncmp(text, "true", 4) == 0) {
      hash += 7;
    } else if (strncmp(text, "null", 4) == 0) {
      hash += 11;
    }
  }
  return hash;
}

int main(void) {
  static char text[ITEMS * 64];
  char* end = text;
  for (int i = 0; i < ITEMS; i++) {
    end += sprintf(end, "{name: item%d, tags: [true, null], weight: %d},", i, i * 7);
  }
  int sum = 0;
  for (int round = 0; round < ROUNDS; round++) sum = (sum + scan(text + round)) % 1000003;
  printf("tokens %d\n", sum);
  return 0;
}
