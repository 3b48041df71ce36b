"""Fit the kinetic model to the paper's seven rings, and find where the drift reverses."""

import sskin

# For your own measurements, give the path of a table of trials instead.
fit = sskin.fit(sskin.paper_measurements(), free=("contact_fraction", "half_angle"))

for name, value in fit.values.items():
    print(f"{name} = {value:.4f} ± {fit.errors[name]:.4f}")
print(f"chi² = {fit.chi2:.2f}, p = {fit.p_value:.3f}")

ratio, error = fit.critical_mass_ratio, fit.critical_mass_ratio_error
print(f"The drift reverses at a mass ratio of {ratio:.3f} ± {error:.3f}.")
