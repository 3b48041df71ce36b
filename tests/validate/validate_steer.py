"""Steering the nudge process and the arena: about 2 minutes of processor time.

Whether the arena can be steered is a finding, and is reported either way. The misses are a single
operator below 0.7 of the oracle on the nudge process, an accepted training that drives away from
the goal, and progress by chance alone.
"""

import sys

import numpy as np

import sskin

GOALS = {"left": (-2, 0), "right": (2, 0), "up": (0, 2), "down": (0, -2)}
TRAININGS = 20


def progress(plant, policy, trials):
    """(goals, trials) in mm, on the trials that sskin-steer uses."""
    runs = (
        plant.run(policy, goal, trials, first_trial=index << 32)
        for index, goal in enumerate(GOALS.values())
    )
    return 1e3 * np.array([run.progress for run in runs])


def error(values):
    return values.std(ddof=1) / np.sqrt(values.size)


def text(values, digits=0):
    return f"{values.mean():.{digits}f} ± {error(values):.{digits}f}"


def print_row(name, *cells):
    print(f"  {name:<28}" + "".join(f"{cell:>14}" for cell in cells), flush=True)


def print_progress(title, plant, policies):
    print(f"{title}: progress in mm, ± standard error")
    print_row("", "runs a goal", *GOALS, "all")
    results = {}
    for name, (policy, trials) in policies.items():
        results[name] = progress(plant, policy, trials)
        print_row(name, trials, *map(text, results[name]), text(results[name]))
    return results


def is_zero(values):
    return abs(values.mean()) < 4 * error(values)


def segmenter(operators):
    return sskin.Segmenter(window=2, stride=1, operators=operators)


def trained(plant, duration, seed=0, learner=None):
    """The model, or None if the training cannot tell the control's effect from zero."""
    try:
        return plant.train(duration, seed, segmenter=learner)
    except sskin.NotIdentifiableError:
        return None


def nudge_process():
    plant, reverse = sskin.Plant(), sskin.Plant(r_b=0.011)
    policies = {
        "one operator": plant.train(),
        "segmented, pooled": plant.train(segmenter=segmenter("pooled")),
        "segmented, refitted": plant.train(segmenter=segmenter("refitted")),
        "oracle": "oracle",
        "random": "random",
    }
    usual = print_progress("Nudge process", plant, {k: (p, 2000) for k, p in policies.items()})
    policies = {"one operator": (reverse.train(), 2000), "oracle": ("oracle", 2000)}
    reversed_ = print_progress("Drift reversed", reverse, policies)

    print(f"Share of the oracle's progress, over {TRAININGS} trainings and 100 runs a goal")
    print_row("", "training, s", "accepted", "share", "lowest")
    oracle, lowest = usual["oracle"][:, :100].mean(), np.inf
    learners = [("one operator", duration, None) for duration in (120, 1200, 3600, 12000)]
    learners += [(f"segmented, {kind}", 12000, segmenter(kind)) for kind in ("pooled", "refitted")]
    for name, duration, learner in learners:
        models = filter(
            None, (trained(plant, duration, seed, learner) for seed in range(TRAININGS))
        )
        shares = np.array([progress(plant, model, 100).mean() / oracle for model in models])
        figures = (f"{shares.mean():.2f}", f"{shares.min():.2f}") if len(shares) else ()
        print_row(name, duration, len(shares), *figures)
        lowest = shares.min(initial=lowest)

    return (
        (usual["one operator"].mean(axis=1) >= 0.7 * usual["oracle"].mean(axis=1)).all()
        and all(goal.mean() > 4 * error(goal) for goal in reversed_["one operator"])
        and lowest > 0
        and is_zero(usual["random"])
    )


def arena():
    plant = sskin.Plant(sskin.Arena(ring_mass=0.00978))
    try:
        dynamics = plant.train()
    except sskin.NotIdentifiableError as refusal:
        print("Arena, 9.78 g ring:", refusal)
        policies = {"oracle": ("oracle", 32), "random": ("random", 12)}
        return is_zero(print_progress("Arena, 9.78 g ring", plant, policies)["random"])

    policies = {"one operator": (dynamics, 32), "oracle": ("oracle", 32), "random": ("random", 12)}
    results = print_progress("Arena, 9.78 g ring", plant, policies)
    print("  S to the next step, mm:", (1e3 * dynamics.operators[0, :2, 2:]).round(2).tolist())
    print("  one operator less oracle, mm:", text(results["one operator"] - results["oracle"]))
    for name in ("one operator", "oracle"):
        score = results[name].mean() / error(results[name])
        verdict = "steers" if score > 3 else "is not shown to steer"
        print(f"  {name} {verdict}: {score:.1f} standard errors from 0")
    return is_zero(results["random"])


if __name__ == "__main__":
    passed = all([nudge_process(), arena()])
    print("steering:", "passed" if passed else "MISSED")
    sys.exit(not passed)
