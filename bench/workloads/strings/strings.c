/* Port of strings.asc. As is usual in C, the text lives in buffers on the stack. */
#include <stdio.h>
#include <string.h>

enum { WORDS = 12, LINE_LIMIT = 128, EXCERPT = 16 };
enum { LINES = 250000 };

static int seed = 1;

static int next_random(int bound) {
  seed = seed * 2027 % 1048573;
  return seed % bound;
}

static const char* const words[WORDS] = {
    "look ", "at ",         "the ",    "rusty ", "lantern ", "under ",
    "a ",    "suspicious ", "parrot ", "and ",   "open ",    "trapdoor ",
};

static void make_line(char* line, int number) {
  snprintf(line, LINE_LIMIT, "%d: %ssays ", number, words[next_random(WORDS)]);
  for (int i = 0; i < 8; i++) strcat(line, words[next_random(WORDS)]);
}

int main(void) {
  int found = 0, hash = 0;
  for (int number = 0; number < LINES; number++) {
    char made[LINE_LIMIT], rotated[LINE_LIMIT], excerpt[EXCERPT + 1] = "";
    make_line(made, number);
    const char* line = made;
    const char* at = strstr(made, words[next_random(WORDS)]);
    if (at) {
      found++;
      line = strncat(strcpy(rotated, at), made, at - made);
    }
    strncat(excerpt, line + 4, EXCERPT);
    for (const char* c = excerpt; *c; c++) hash = (hash * 31 + *c) % 1000003;
  }
  printf("strings %d %d\n", found, hash);
  return 0;
}
