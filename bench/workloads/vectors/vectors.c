/* Port of vectors.asc. As is usual in C, vectors are values. */
#include <stdio.h>

enum { BIRDS = 200, FRAMES = 300 };

typedef struct {
  int x, y;
} Vec;

static Vec plus(Vec a, Vec b) { return (Vec){a.x + b.x, a.y + b.y}; }
static Vec minus(Vec a, Vec b) { return (Vec){a.x - b.x, a.y - b.y}; }
static Vec over(Vec a, int divisor) { return (Vec){a.x / divisor, a.y / divisor}; }
static int dot(Vec a, Vec b) { return a.x * b.x + a.y * b.y; }

static Vec at[BIRDS];

static void steer(int bird) {
  Vec push = {0, 0};
  for (int other = 0; other < BIRDS; other++) {
    Vec gap = minus(at[bird], at[other]);
    if (dot(gap, gap) < 9000) push = plus(push, over(gap, 4));
  }
  at[bird] = plus(minus(at[bird], over(at[bird], 16)), over(push, 8));
}

int main(void) {
  for (int i = 0; i < BIRDS; i++) at[i] = (Vec){i * 37 % 640 - 320, i * 91 % 400 - 200};
  for (int frame = 0; frame < FRAMES; frame++) {
    for (int bird = 0; bird < BIRDS; bird++) steer(bird);
  }
  int sum = 0;
  for (int i = 0; i < BIRDS; i++) sum += dot(at[i], at[i]);
  printf("vectors %d\n", sum);
  return 0;
}
