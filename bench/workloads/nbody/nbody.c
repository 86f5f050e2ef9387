/* Port of nbody.asc. */
#include <math.h>
#include <stdio.h>

enum { BODIES = 8 };
enum { STEPS = 1000 };
enum { ROUNDS = 144 };
static const float DT = 0.0078125f;

typedef struct {
  float x, y, z;
  float vx, vy, vz;
  float mass;
} Body;

static Body bodies[BODIES];

static void place(int round) {
  bodies[0] = (Body){.mass = 1.0f};
  for (int i = 1; i < BODIES; i++) {
    float radius = (float)i * (1.0f + (float)round / 256.0f);
    bodies[i] = (Body){
        .x = radius, .z = radius / 16.0f, .vy = 1.0f / sqrtf(radius), .mass = (float)i / 4096.0f};
  }
}

static void advance(void) {
  for (int i = 0; i < BODIES; i++) {
    Body body = bodies[i];
    for (int j = i + 1; j < BODIES; j++) {
      Body* other = &bodies[j];
      float dx = other->x - body.x, dy = other->y - body.y, dz = other->z - body.z;
      float squared = dx * dx + dy * dy + dz * dz;
      float scale = DT / (squared * sqrtf(squared));
      float pull = other->mass * scale;
      body.vx += dx * pull;
      body.vy += dy * pull;
      body.vz += dz * pull;
      pull = body.mass * scale;
      other->vx -= dx * pull;
      other->vy -= dy * pull;
      other->vz -= dz * pull;
    }
    body.x += body.vx * DT;
    body.y += body.vy * DT;
    body.z += body.vz * DT;
    bodies[i] = body;
  }
}

int main(void) {
  float sum = 0.0f;
  for (int round = 0; round < ROUNDS; round++) {
    place(round);
    for (int step = 0; step < STEPS; step++) advance();
    for (int i = 0; i < BODIES; i++) sum += bodies[i].x + bodies[i].y + bodies[i].z;
  }
  printf("nbody %.3f\n", sum / ROUNDS);
  return 0;
}
