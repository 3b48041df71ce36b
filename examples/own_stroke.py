"""Predict the drift for an arm that moves in your own way, in place of the paper's sine."""

import sskin

SPEED = 0.6  # m/s, at contact
DURATION = 0.1  # s, until the arm is fully out


def stroke(time: float) -> tuple[float, float, float]:
    """The extension, speed and acceleration of an arm that slows evenly."""
    braking = SPEED / DURATION
    return SPEED * time - braking * time**2 / 2, SPEED - braking * time, -braking


model = sskin.Model()
for ring in (0.2, 0.068, 0.01):  # kg
    # A nudge moves the ring alone, or the ring with the inactive robot that leans on it.
    alone = model.piston(ring, stroke, DURATION).step
    loaded = model.piston(ring + model.robot_mass, stroke, DURATION).step

    drift = model.moments(alone, loaded).mean_par
    print(f"{1e3 * ring:3.0f} g: steps {1e3 * alone:.4f} and {1e3 * loaded:.4f} mm,", end=" ")
    print(f"drift {1e3 * drift:+.4f} mm/s")
