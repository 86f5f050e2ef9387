/* Port of matmul.asc. */
#include <stdio.h>
#include <stdlib.h>

enum { N = 150 };
enum { ROUNDS = 8 };

static int seed = 1;

static int next_random(int bound) {
  seed = seed * 2027 % 1048573;
  return seed % bound;
}

static float* random_matrix(int n) {
  float* matrix = malloc(n * n * sizeof *matrix);
  for (int i = 0; i < n * n; i++) matrix[i] = (float)next_random(16);
  return matrix;
}

static float* multiply(const float* a, const float* b, int n) {
  float* product = malloc(n * n * sizeof *product);
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < n; j++) {
      float sum = 0.0f;
      for (int k = 0; k < n; k++) sum += a[i * n + k] * b[k * n + j];
      product[i * n + j] = sum;
    }
  }
  return product;
}

int main(void) {
  int hash = 0;
  for (int round = 0; round < ROUNDS; round++) {
    float* a = random_matrix(N);
    float* b = random_matrix(N);
    float* product = multiply(a, b, N);
    for (int i = 0; i < N * N; i++) hash = (hash * 31 + (int)product[i]) % 1000003;
    free(a);
    free(b);
    free(product);
  }
  printf("matmul %d\n", hash);
  return 0;
}
