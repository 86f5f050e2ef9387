/* Port of fannkuch.asc. */
#include <stdio.h>

enum { N = 9 };
enum { ROUNDS = 3 };

static int total_flips, most_flips;

static void reverse(int* items, int low, int high) {
  for (; low < high; low++, high--) {
    int held = items[low];
    items[low] = items[high];
    items[high] = held;
  }
}

static void flip_all_permutations(int n) {
  int order[N], stack[N];
  for (int i = 0; i < n; i++) order[i] = i;

  for (;;) {
    for (int i = 0; i < n; i++) stack[i] = order[i];
    int flips = 0;
    for (; stack[0] != 0; flips++) reverse(stack, 0, stack[0]);
    total_flips += flips;
    if (flips > most_flips) most_flips = flips;

    int pivot = n - 2;
    while (pivot >= 0 && order[pivot] > order[pivot + 1]) pivot--;
    if (pivot < 0) return;
    int held = order[pivot];
    int high = n - 1;
    while (order[high] < held) high--;
    order[pivot] = order[high];
    order[high] = held;
    reverse(order, pivot + 1, n - 1);
  }
}

int main(void) {
  for (int round = 0; round < ROUNDS; round++) flip_all_permutations(N);
  printf("fannkuch %d %d\n", total_flips, most_flips);
  return 0;
}
