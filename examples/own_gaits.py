"""Program the arena robot by robot, and take over one robot's joints in the middle of a run."""

import numpy as np

import sskin

# A gait is a loop of servo angles, where 90° is straight: this one flaps both arms.
flap = sskin.Gait(np.radians([[30, 150], [150, 30]]), duration=0.5)
arena = sskin.Arena(robots=3, gait=["square", "diamond", flap], phases=[0, 0.25, 0.5])

simulation = sskin.Simulation(arena, seed=1)
simulation.advance(10)
joints = np.degrees(simulation.take().joints["robot3"])
print(f"Flapping, the joints of robot3 go from {joints.min():.1f}° to {joints.max():.1f}°.")

simulation.set_joints("robot3", np.radians([30, -30]))
simulation.advance(5)
first, second = np.median(np.degrees(simulation.take().joints["robot3"][-400:]), axis=0)
print(f"Commanded, they stay at {first:.1f}° and {second:.1f}°.")
