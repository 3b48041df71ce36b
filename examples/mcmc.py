"""Sample the posterior of λ, Ψ and f, given the paper's means and spreads.

Each step moves 100 Metropolis chains at once: one call predicts all 7 rings for all of them.
The priors are flat. Means alone could not fix all three parameters.
"""

import numpy as np
from numpy.typing import NDArray

import sskin

NAMES = ("contact_fraction", "half_angle", "nudge_rate")
LOW, HIGH = np.array([0, 0, 1]), np.array([1, np.pi / 2, 100])
model, data, random = sskin.Model(), sskin.paper_measurements(), np.random.default_rng(0)


def chi2(chains: NDArray[np.float64]) -> NDArray[np.float64]:
    """The misfit of each chain, as sskin.fit defines it."""
    columns = {name: chains[:, [i]] for i, name in enumerate(NAMES)}  # each (chains, 1)
    p = model.predict(data.mass_ratio, duration=data.duration, **columns)  # (chains, rings)

    means = (p.mean_par - data.mean_par) ** 2 * data.trials / data.sd_par**2
    spreads = np.log(p.sd_par / data.sd_par) ** 2 + np.log(p.sd_perp / data.sd_perp) ** 2
    return np.asarray(np.sum(means + 2 * (data.trials - 1) * spreads, axis=1))


chains = random.normal([0.9, 1.0, 14], [0.01, 0.03, 1], (100, 3))
current, kept = chi2(chains), []
for step in range(1500):
    if step in (0, 100, 200, 300):  # while burning in, shape the steps like the cloud of chains
        shape = np.linalg.cholesky(np.cov(chains.T))

    proposed = chains + random.normal(size=chains.shape) @ shape.T
    allowed = np.all((proposed > LOW) & (proposed < HIGH), axis=1)
    proposed[~allowed] = chains[~allowed]

    new = chi2(proposed)
    accepted = np.log(random.random(len(chains))) < (current - new) / 2
    chains[accepted], current[accepted] = proposed[accepted], new[accepted]
    if step >= 500:
        kept.append(chains.copy())

for name, values in zip(NAMES, np.concatenate(kept).T, strict=True):
    print(f"{name} = {values.mean():.5g} +- {values.std():.3g}")
print(f"The lowest chi2 is {current.min():.0f} for 18 degrees of freedom: the spreads fit poorly,")
print("so these errors are too small. sskin.fit would warn of that; a sampler does not.")
