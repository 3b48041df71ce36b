"""Program the arena robot by robot, and change one robot's gait in the middle of a run."""

import numpy as np

import sskin

# A gait is a loop of servo angles, where 90° is straight: this one flaps both arms.
flap = sskin.Gait(np.radians([[30, 150], [150, 30]]), duration=0.4)

arena = sskin.Arena(robots=3, gait=["square", "diamond", flap], phases=[0, 0.25, 0.5])
take = arena.run(20, seed=1)
for name, poses in take.bodies.items():
    print(f"{name} ends {1e3 * np.hypot(*(poses[-1, :2] - poses[0, :2])):.1f} mm from its start")
