"""Gymnasium's Acrobot as facts about its two links."""

import math
from collections.abc import Sequence

ACTIONS = [("torque", -1), ("torque", 0), ("torque", 1)]


def facts(observation: Sequence[float]) -> list[object]:
    upper_cos, upper_sin, lower_cos, lower_sin, upper_speed, lower_speed = map(float, observation)
    return [
        ("angle", "upper", round(math.degrees(math.atan2(upper_sin, upper_cos)))),
        ("angle", "lower", round(math.degrees(math.atan2(lower_sin, lower_cos)))),
        ("speed", "upper", round(math.degrees(upper_speed))),
        ("speed", "lower", round(math.degrees(lower_speed))),
    ]
