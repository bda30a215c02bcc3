#!/usr/bin/env python3
"""Draw docs/growth.svg from the tables of core seconds in docs/performance.md. Needs matplotlib."""

import re
from pathlib import Path

import matplotlib
from matplotlib.figure import Figure

DOCS = Path(__file__).resolve().parent.parent / "docs"


def table(heading: str) -> list[list[float]]:
    """The first number in each cell of the rows, under a heading, that start with a size."""
    section = (DOCS / "performance.md").read_text().split(f"## {heading}\n")[1].split("\n## ")[0]
    rows = [line.replace(",", "") for line in section.splitlines() if re.match(r"\| \d+ \|", line)]
    return [[float(number) for number in re.findall(r"\|[ ±]*([\d.]+)", row)] for row in rows]


def main() -> None:
    measured, projected = table("Measured counts"), table("Projections")
    figure = Figure(figsize=(6.4, 4.0), layout="constrained")
    axes = figure.subplots()
    axes.plot([row[0] for row in measured], [row[1] for row in measured], "o-", label="measured")
    axes.errorbar(
        [row[0] for row in projected],
        [row[1] for row in projected],
        yerr=[row[1] * row[2] / 100 for row in projected],
        fmt="o--",
        markerfacecolor="white",
        capsize=4,
        label="projected",
    )
    for seconds, name in [
        (60, "a minute"),
        (3600, "an hour"),
        (86400, "a day"),
        (31557600, "a year"),
    ]:
        axes.axhline(seconds, color="0.85", linewidth=0.8, zorder=0)
        axes.text(measured[0][0], seconds * 1.2, name, color="0.4", fontsize=9)
    axes.set(xlabel="n", ylabel="core seconds", yscale="log", title="The cost of counting Q(n)")
    axes.set_xticks([row[0] for row in measured + projected])
    axes.legend(loc="lower right")
    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "queens"}):
        figure.savefig(DOCS / "growth.svg", metadata={"Date": None})


if __name__ == "__main__":
    main()
