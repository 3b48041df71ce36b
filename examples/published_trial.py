"""From the trial that Savoie et al. published to a table of its measures, and a figure.

Usage: published_trial.py FOLDER, which holds ring.csv, x.csv, y.csv, theta.csv and inactive.csv
from github.com/MurpheyLab/Smarticles_SR19. It writes trial.csv and trial.pdf.
"""

import sys
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np

import sskin

if len(sys.argv) != 2:
    sys.exit(__doc__)

# The files have no header and no time. In inactive.csv, 1 means active.
files = (Path(sys.argv[1], f"{name}.csv") for name in ("ring", "x", "y", "theta", "inactive"))
ring, x, y, theta, active = (np.loadtxt(file, delimiter=",") for file in files)
names = [f"robot{i + 1}" for i in range(5)]
robots = dict(zip(names, np.stack([x.T, y.T, theta.T], axis=2), strict=True))
inactive = dict(zip(names, 1 - active.T, strict=True))
take = sskin.Take(np.arange(len(ring)) / 120, {"ring": ring} | robots, inactive)

row = sskin.analyze(take)
row.to_frame().drop(columns="file").to_csv("trial.csv", index=False)
print(row)

plt.rcParams.update({"font.size": 8, "lines.linewidth": 0.8, "pdf.fonttype": 42})
figure, (a, b, c) = plt.subplots(1, 3, figsize=(7.2, 2.3), layout="constrained")

drift = sskin.analyze(take, table="drift")
a.plot(drift["time"], 1e3 * drift["s_par"], label="toward the inactive robots")
a.plot(drift["time"], 1e3 * drift["s_perp"], label="across")
a.set(xlabel="Time (s)", ylabel="Drift of the ring (mm)", xlim=(0, 120), ylim=(-20, 120))

msd = sskin.analyze(take, table="msd")
slope = f"slope {row['exponent']:.2f} ± {row['exponent_error']:.2f}"
b.loglog(msd["lag"], 1e6 * msd["msd"])
b.axvspan(row["first_lag"], row["last_lag"], ymax=0.82, color="0.9", label=slope)
b.set(xlabel="Lag (s)", ylabel="MSD of the ring (mm²)")

lorenz = sskin.analyze(take, table="lorenz")
c.plot(
    [0, *lorenz["robot_share"]], [0, *lorenz["time_share"]], ".-", label=f"G = {row['gini']:.2f}"
)
c.plot([0, 1], [0, 1], ":", color="0.5", label="equal shares")
c.set(xlabel="Share of robots", ylabel="Share of inactive time")

for letter, axes in zip("ABC", (a, b, c), strict=True):
    axes.set_title(letter, loc="left", weight="bold")
    axes.legend(loc="upper left", frameon=False)
    axes.spines[["top", "right"]].set_visible(False)
figure.savefig("trial.pdf")
