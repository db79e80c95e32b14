"""Colours, and the light that the time of day and the weather put on them."""

from dataclasses import dataclass
from random import Random

import numpy as np
from PIL import ImageColor

Colour = str | np.ndarray

# Zenith, middle and horizon.
SKIES = {
    "day": [
        ("#2b7fd0", "#7cc4ee", "#e6f5f7"),
        ("#2c9fc4", "#93d8e2", "#fdf3d8"),
        ("#4a86d8", "#a3c9f2", "#fbeee6"),
    ],
    "sunset": [
        ("#54509c", "#f08a84", "#ffd98c"),
        ("#c65a76", "#fa9c60", "#ffe6a0"),
        ("#4a74ac", "#e9a9a8", "#ffdca8"),
    ],
    "night": [
        ("#060b26", "#14245a", "#34508a"),
        ("#0b0926", "#241c56", "#56407e"),
        ("#04101f", "#0d2c4c", "#25597a"),
    ],
}
AMBIENT = {"day": (1.0, 1.0, 0.98), "sunset": (1.03, 0.87, 0.8), "night": (0.32, 0.39, 0.6)}


def rgb(colour: Colour) -> np.ndarray:
    return np.array(ImageColor.getrgb(colour), dtype=float) if isinstance(colour, str) else colour


def mix(first: Colour, second: Colour, share: float) -> np.ndarray:
    return rgb(first) * (1 - share) + rgb(second) * share


def shade(colour: Colour, share: float = 0.25) -> np.ndarray:
    """Shadows lean to blue: plain black makes them muddy."""
    return mix(colour, "#1c1c48", share)


@dataclass(frozen=True)
class Light:
    time: str
    weather: str
    sky: tuple[np.ndarray, ...]
    ambient: np.ndarray

    def on(self, colour: Colour, far: float) -> np.ndarray:
        """How a colour looks through the haze, from near (0) to the horizon (1)."""
        haze = far**0.65 if self.weather == "misty" else far
        return mix(rgb(colour) * self.ambient, mix(self.sky[1], self.sky[2], 0.55), haze)


def choose_light(time: str, rng: Random) -> Light:
    weather = rng.choices(["clear", "cloudy", "misty"], [5, 4, 1.5])[0]
    first, second, share = rng.choice(SKIES[time]), rng.choice(SKIES[time]), rng.uniform(0, 0.4)
    sky = [mix(a, b, share) for a, b in zip(first, second, strict=True)]
    if weather == "misty":
        sky = [mix(colour, sky[2], 0.35) for colour in sky]
    return Light(time, weather, tuple(sky), np.array(AMBIENT[time]) * rng.uniform(0.95, 1.04))
