/* Port of dictionary.asc, with a chained hash table that owns its keys and values. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BUCKETS = 16384 };
enum { OPERATIONS = 1300000 };

static int seed = 1;

static int next_random(int bound) {
  seed = seed * 2027 % 1048573;
  return seed % bound;
}

typedef struct Entry {
  struct Entry* next;
  char *key, *value;
} Entry;

static Entry* buckets[BUCKETS];
static int count;

/* Returns the link that holds the key, or the null link at the end of its chain. */
static Entry** find(const char* key) {
  unsigned hash = 0;
  for (const char* c = key; *c; c++) hash = hash * 131 + (unsigned char)*c;
  Entry** link = &buckets[hash % BUCKETS];
  while (*link && strcmp((*link)->key, key) != 0) link = &(*link)->next;
  return link;
}

static void set(const char* key, const char* value) {
  Entry** link = find(key);
  if (!*link) {
    *link = calloc(1, sizeof **link);
    (*link)->key = strdup(key);
    count++;
  }
  free((*link)->value);
  (*link)->value = strdup(value);
}

static void erase(const char* key) {
  Entry** link = find(key);
  Entry* entry = *link;
  if (!entry) return;
  *link = entry->next;
  free(entry->key);
  free(entry->value);
  free(entry);
  count--;
}

int main(void) {
  int hash = 0;
  for (int i = 0; i < OPERATIONS; i++) {
    char key[32], value[16];
    int room = next_random(100);
    int item = next_random(100);
    snprintf(key, sizeof key, "room%d.item%d", room, item);
    int action = next_random(10);
    if (action < 3) {
      snprintf(value, sizeof value, "%d", i % 1000);
      set(key, value);
    } else if (action < 9) {
      const Entry* entry = *find(key);
      if (entry) hash = (hash * 31 + atoi(entry->value)) % 1000003;
    } else {
      erase(key);
    }
  }
  printf("dictionary %d %d\n", count, hash);
  return 0;
}
