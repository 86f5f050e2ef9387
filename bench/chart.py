"""Draws a bar chart of times, each relative to one engine's, as a self-contained SVG."""
from xml.sax.saxutils import escape

COLOURS = ("#1f6feb", "#9aa4af", "#d4a72c", "#8250df", "#2da44e", "#cf222e")
LEFT, TOP, UNIT, BAR, GAP = 110, 56, 480, 11, 9  # Pixels. UNIT is the length of a ratio of 1.


def text(x: float, y: float, words: str, anchor: str = "start", size: int = 12) -> str:
    return (
        f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}" font-size="{size}">'
        f"{escape(words)}</text>"
    )


def box(x: float, y: float, width: float, height: float, colour: str) -> str:
    return (
        f'<rect x="{x:.0f}" y="{y:.0f}" width="{width:.0f}" height="{height:.0f}" fill="{colour}"/>'
    )


def draw(workloads: list[str], times: dict[str, list[float]], baseline: str) -> str:
    """`times` has each engine's seconds, in the order of `workloads`."""
    ratios = {
        engine: [ours / theirs for ours, theirs in zip(column, times[baseline])]
        for engine, column in times.items()
        if engine != baseline
    }
    scale = UNIT / max(1.0, *(max(column) for column in ratios.values()))
    row_height = BAR * len(ratios) + GAP
    width, height = LEFT + UNIT + 50, TOP + row_height * len(workloads) + GAP

    parts = [
        box(0, 0, width, height, "white"),
        text(LEFT, 20, f"CPU time, with {baseline} at 1 (less is better)", size=14),
        box(LEFT + scale, TOP - GAP, 1, height - TOP, "#57606a"),
    ]
    for row, workload in enumerate(workloads):
        parts.append(text(LEFT - 8, TOP + (row + 0.5) * row_height, workload, "end"))
    for index, (engine, column) in enumerate(ratios.items()):
        colour = COLOURS[index % len(COLOURS)]
        parts += [box(LEFT + 110 * index, 30, BAR, BAR, colour)]
        parts += [text(LEFT + 110 * index + 16, 40, engine)]
        for row, ratio in enumerate(column):
            y = TOP + row * row_height + index * BAR
            parts.append(box(LEFT, y, ratio * scale, BAR - 1, colour))
            parts.append(text(LEFT + ratio * scale + 4, y + BAR - 2, f"{ratio:.2f}", size=10))
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        'font-family="sans-serif">\n' + "\n".join(parts) + "\n</svg>\n"
    )
