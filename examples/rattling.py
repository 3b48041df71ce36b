"""Three robots under a periodic drive find a dance, and their rattling falls. It stays high under
the random drive (Chvykov et al., Science 2021). Give the name of the picture to write."""

import sys

import matplotlib.pyplot as plt
import numpy as np

import sskin

for scene in ("rattling-a", "rattling-random"):
    arena = sskin.Arena.scene(scene, shuffle_time=60, frame_rate=15)
    tables = [sskin.analyze(take, table="rattling") for take in arena.run_trials(240, trials=8)]

    time = tables[0]["time"]
    median = np.nanmedian([table["rattling"] for table in tables], axis=0)
    plt.plot(time, median, label=scene)
    print(f"{scene}: {median[time < 50].mean():.1f} at first, {median[time > 200].mean():.1f} last")

plt.xlabel("Time (s); the first 60 are random")
plt.ylabel("Rattling, median of 8 trials")
plt.legend()
plt.savefig(sys.argv[1] if len(sys.argv) > 1 else "rattling.png")
