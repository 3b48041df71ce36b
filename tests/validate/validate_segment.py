"""What the real trial does not support: the figures of doc/validation.md."""

import os
import sys
from pathlib import Path

import numpy as np

import sskin

if not os.environ.get("SSKIN_REFERENCE_DATA"):
    print("SKIP: segmenting the real trial, which needs SSKIN_REFERENCE_DATA")
    sys.exit(bool(os.environ.get("SSKIN_NO_SKIP")))

take = sskin.read_take(Path(os.environ["SSKIN_REFERENCE_DATA"], "trial/take.csv"))
poses = np.stack([take.bodies[name] for name in take.inactive], axis=1)
xy, heading = poses[..., :2], poses[..., 2]
flags = np.column_stack([*take.inactive.values()])


def segmenter(size):
    return sskin.Segmenter(window=2, stride=1, min_cluster_size=size, min_samples=size)


def behaviours(title, size, inactive):
    found = segmenter(size).run(sskin.observe_paper(xy, heading, inactive))
    patterns = sskin.patterns(flags if inactive is None else inactive).labels
    agreement = sskin.adjusted_rand_index(found.window_labels, patterns[:-1])
    count = found.dynamics.behaviours
    print(f"{title}, smallest cluster {size}: {count} behaviours, ARI {agreement:.2f}")
    return count


counts = [behaviours("The trial", size, flags) for size in (100, 200, 400, 800, 1600)]
shifted = [
    behaviours(f"Signal shifted by {s} s", 400, np.roll(flags, 120 * s, axis=0)) for s in (30, 60)
]
behaviours("No signal", 400, None)

psi = sskin.observe_paper(xy, heading, flags)
positions = [4 * robot + axis for robot in range(5) for axis in range(2)]
psi = np.column_stack([psi[:, positions], np.delete(psi, positions, axis=1)])
ratios = []
for title, model in (("one operator", None), ("segmented", segmenter(400))):
    ratios.append(sskin.cross_validate(psi, 96, columns=10, segmenter=model, gap=240).ratio[-1])
    print(
        f"The paper's observables, {title}: error at 0.8 s is {ratios[-1]:.3g} of 'nothing moves'"
    )

toward = sskin.drift(take.bodies["ring"][:, :2], xy, inactive=flags).s_par
seconds = np.sum(flags[:-1].any(axis=1)) / 120
blocks = np.diff(toward[::1200])
speed, error = toward[-1] / seconds, blocks.std(ddof=1) * np.sqrt(len(blocks)) / seconds
print(f"Drift toward the inactive robots: {1e3 * speed:.2f} +- {1e3 * error:.2f} mm/s")

claims = {
    "the drift is within two standard errors of zero": abs(speed) < 2 * error,
    "the number of behaviours follows the cluster size": counts[0] > counts[2] > counts[4],
    "a shifted signal gives as many": all(abs(n - counts[2]) <= 2 for n in shifted),
    "the paper's observables predict worse than 'nothing moves'": min(ratios) > 1,
}
for claim, holds in claims.items():
    print("ok    " if holds else "MISSED", claim)
sys.exit(not all(claims.values()))
