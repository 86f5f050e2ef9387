"""Writes warm_up.asc and warm_up.lua into the current folder."""
from pathlib import Path

FUNCTIONS = range(300)
asc = ["managed struct Actor { int x, y, mood; };", "Actor* actors[300];", "int time, sum;"]
lua = ["local actors, time, sum = {}, 0, 0"]
for n in FUNCTIONS:
    asc.append(f"void update{n}(Actor* a) {{\n  int k = a.x + time;")
    lua.append(f"function update{n}(a)\n  local k = a.x + time")
    for m in range(2, 12):
        asc.append(
            f"  if (k % {m} == {n % m}) {{ a.x = (a.x * {m} + a.y) % 997; a.mood += {m}; }}\n"
            f"  else if (a.y > {m * 70}) a.y = (a.y + k) % 991;"
        )
        lua.append(
            f"  if k % {m} == {n % m} then a.x = (a.x * {m} + a.y) % 997; a.mood = a.mood + {m}\n"
            f"  elseif a.y > {m * 70} then a.y = (a.y + k) % 991 end"
        )
    asc.append("  for (int i = 0; i < 3; i++) sum = (sum + actors[i].x + a.mood) % 1000003;\n}")
    lua.append("  for i = 0, 2 do sum = (sum + actors[i].x + a.mood) % 1000003 end\nend")
asc.append(
    "void setup() { for (int i = 0; i < 300; i++) { actors[i] = new Actor; actors[i].y = i * 3; } }"
)
lua.append("function setup() for i = 0, 299 do actors[i] = { x = 0, y = i * 3, mood = 0 } end end")
asc += [
    "int frame() {\n  time++;",
    *(f"  update{n}(actors[{n}]);" for n in FUNCTIONS),
    "  return sum;\n}",
]
lua += [
    "function frame()\n  time = time + 1",
    *(f"  update{n}(actors[{n}])" for n in FUNCTIONS),
    "  return sum\nend",
]
Path("warm_up.asc").write_text("\n".join(asc) + "\n")
Path("warm_up.lua").write_text("\n".join(lua) + "\n")
