"""Draws the plots that it reads as JSON, as SVG files under the folder that it is given."""

import json
import pathlib
import sys

import matplotlib
from matplotlib.figure import Figure

# A fixed salt and no date give the same bytes for the same data.
matplotlib.rcParams.update({"svg.hashsalt": "engram", "svg.fonttype": "none", "font.size": 9})

for plot in json.load(sys.stdin):
    figure = Figure(figsize=(4.2 * len(plot["panels"]), 3), layout="constrained")
    for axes, panel in zip(figure.subplots(1, len(plot["panels"]), sharey=True, squeeze=False)[0], plot["panels"]):
        for curve, dashes in zip(panel["curves"], ["-", "--", "-.", ":", "-", "--"]):
            axes.plot(curve["x"], curve["y"], dashes, label=curve["label"])
        axes.set(title=panel["title"], xlabel=panel["x_label"], ylabel=panel["y_label"])
        axes.spines[["top", "right"]].set_visible(False)
        axes.legend(frameon=False)
    path = pathlib.Path(sys.argv[1], plot["file"])
    path.parent.mkdir(exist_ok=True)
    figure.savefig(path, metadata={"Date": None})
