"""Draws the table that this suite prints, read from standard input, as an SVG on standard output."""

import sys

import matplotlib
from matplotlib.figure import Figure

matplotlib.rcParams.update({"svg.hashsalt": "engram", "svg.fonttype": "none", "font.size": 9})

rows = [[cell.strip() for cell in line.split("|")[1:-1]] for line in sys.stdin if line.startswith("| ") and " × " in line]

figure = Figure(figsize=(8, 0.42 * len(rows) + 0.8), layout="constrained")
axes = figure.subplots()
for label, column, offset in (("One client", 2, -0.28), ("32 clients", 4, 0), ("Batch", 6, 0.28)):
    ratios = [float(row[column][:-1]) for row in rows]
    bars = axes.barh([i + offset for i in range(len(rows))], [ratio - 1 for ratio in ratios], 0.27, left=1, label=label)
    axes.bar_label(bars, [row[column] for row in rows], padding=2, fontsize=7)
axes.set_yticks(range(len(rows)), [row[0] for row in rows])
axes.set(xscale="log", xlabel="Times the quickest peer's speed", ylim=(len(rows) - 0.5, -0.5))
ticks = [1, 2, 5, 10, 20, 50]
axes.set_xticks(ticks, [f"{tick:g}" for tick in ticks])
axes.axvline(1, color="black", linewidth=0.8)
axes.spines[["top", "right"]].set_visible(False)
axes.legend(frameon=False)
figure.savefig(sys.stdout.buffer, format="svg", metadata={"Date": None})
