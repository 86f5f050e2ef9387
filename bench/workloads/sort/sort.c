/* Port of sort.asc. */
#include <stdio.h>
#include <stdlib.h>

enum { COUNT = 50000 };
enum { ROUNDS = 16 };

static int seed = 1;

static int next_random(int bound) {
  seed = seed * 2027 % 1048573;
  return seed % bound;
}

static void sift_down(int* items, int root, int count) {
  int value = items[root];
  for (int child = root * 2 + 1; child < count; child = root * 2 + 1) {
    if (child + 1 < count && items[child] < items[child + 1]) child++;
    if (items[child] <= value) break;
    items[root] = items[child];
    root = child;
  }
  items[root] = value;
}

static void heap_sort(int* items, int count) {
  for (int root = count / 2 - 1; root >= 0; root--) sift_down(items, root, count);
  for (int last = count - 1; last > 0; last--) {
    int largest = items[0];
    items[0] = items[last];
    items[last] = largest;
    sift_down(items, 0, last);
  }
}

int main(void) {
  int* items = malloc(COUNT * sizeof *items);
  int hash = 0;
  for (int round = 0; round < ROUNDS; round++) {
    for (int i = 0; i < COUNT; i++) items[i] = next_random(1000000);
    heap_sort(items, COUNT);
    for (int i = 0; i < COUNT; i++) hash = (hash * 31 + items[i]) % 1000003;
  }
  printf("sort %d\n", hash);
  free(items);
  return 0;
}
