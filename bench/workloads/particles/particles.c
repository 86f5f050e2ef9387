/* Port of particles.asc and lib.asc. */
#include <math.h>
#include <stdbool.h>
#include <stdio.h>

enum { COUNT = 1000 };
enum { FRAMES = 2000 };
static const float GRAVITY = 0.125f;

static int seed = 1;

static int next_random(int bound) {
  seed = seed * 2027 % 1048573;
  return seed % bound;
}

typedef struct {
  float x, y;
  float vx, vy;
  int frames_left;
} Particle;

static int life(const Particle* p) { return p->frames_left; }
static void set_life(Particle* p, int frames) { p->frames_left = frames < 0 ? 0 : frames; }
static bool alive(const Particle* p) { return p->frames_left > 0; }
static int screen_x(const Particle* p) { return (int)floorf(p->x); }
static int screen_y(const Particle* p) { return (int)floorf(p->y); }

static void launch(Particle* p, float start_x, float start_y, float speed_x, float speed_y) {
  p->x = start_x;
  p->y = start_y;
  p->vx = speed_x;
  p->vy = speed_y;
}

static void push(Particle* p, float force_x, float force_y) {
  p->vx += force_x;
  p->vy += force_y;
}

static void step(Particle* p) {
  p->x += p->vx;
  p->y += p->vy;
  if (p->x < 0.0f) {
    p->x = 0.0f;
    p->vx = -p->vx;
  } else if (p->x > 319.0f) {
    p->x = 319.0f;
    p->vx = -p->vx;
  }
  if (p->y > 199.0f) {
    p->y = 199.0f;
    p->vy = 1.0f - p->vy;
  }
}

static Particle particles[COUNT];
static int launched, hash;

static void update_frame(int frame) {
  float wind = (float)(frame % 9 - 4) / 64.0f;
  int drawn = 0;
  for (Particle* p = particles; p < particles + COUNT; p++) {
    if (!alive(p)) {
      float speed_x = (float)(next_random(129) - 64) / 16.0f;
      float speed_y = (float)(next_random(64) - 80) / 16.0f;
      launch(p, 160.0f, 150.0f, speed_x, speed_y);
      set_life(p, 40 + next_random(100));
      launched++;
    }
    push(p, wind, GRAVITY);
    step(p);
    set_life(p, life(p) - 1);
    drawn += screen_y(p) * 320 + screen_x(p);
  }
  hash = (hash * 31 + drawn) % 1000003;
}

int main(void) {
  for (int frame = 0; frame < FRAMES; frame++) update_frame(frame);
  printf("particles %d %d\n", launched, hash);
  return 0;
}
