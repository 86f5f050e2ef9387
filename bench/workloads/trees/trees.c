/* Port of trees.asc. */
#include <stdio.h>
#include <stdlib.h>

enum { KEPT_DEPTH = 15 };
enum { ROUNDS = 1000 };

typedef struct Node {
  struct Node *left, *right;
  int value;
} Node;

static Node* build(int depth, int value) {
  Node* node = malloc(sizeof *node);
  node->value = value;
  node->left = depth > 0 ? build(depth - 1, value + 1) : NULL;
  node->right = depth > 0 ? build(depth - 1, value + 2) : NULL;
  return node;
}

static int sum(const Node* node) {
  if (!node->left) return node->value;
  return node->value + sum(node->left) + sum(node->right);
}

static void drop(Node* node) {
  if (node->left) {
    drop(node->left);
    drop(node->right);
  }
  free(node);
}

int main(void) {
  Node* kept = build(KEPT_DEPTH, 0);
  int hash = 0;
  for (int round = 0; round < ROUNDS; round++) {
    Node* tree = build(4 + round % 10, round);
    hash = (hash * 31 + sum(tree)) % 1000003;
    drop(tree);
  }
  printf("trees %d %d\n", hash, sum(kept));
  drop(kept);
  return 0;
}
