"""Power at level 0.05 as others have published it. None of this is measured by hdiv."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Curve:
    method: str
    source: str
    power: dict[int, float]


ZHAO = "Zhao et al. 2022"
HOYOS = "Hoyos-Osorio and Sanchez-Giraldo 2023"
KUEBLER = "Kübler et al. 2022"


def _curves(
    source: str, values: tuple[int, ...], rows: dict[str, tuple[float, ...]]
) -> list[Curve]:
    return [Curve(name, source, dict(zip(values, row, strict=True))) for name, row in rows.items()]


#: By problem, with the best first.
PUBLISHED = {
    "blob": [
        *_curves(KUEBLER, (10, 20, 30, 40), {"AutoML": (0.560, 0.984, 1, 1)}),
        *_curves(
            HOYOS,
            (10, 20, 40),
            {
                "RJSD": (0.360, 0.914, 1),
                "C2ST-L": (0.171, 0.707, 0.999),
                "C2ST-S": (0.088, 0.379, 0.952),
                "MMD-D": (0.152, 0.461, 0.971),
                "MMD-O": (0.145, 0.392, 0.890),
            },
        ),
    ],
    "hdgm": _curves(
        HOYOS,
        (1000, 4000),
        {
            "RJSD": (0.061, 0.997),
            "C2ST-L": (0.132, 0.958),
            "C2ST-S": (0.088, 0.805),
            "MMD-D": (0.100, 0.930),
            "MMD-O": (0.006, 0.084),
        },
    ),
    "hdgm-dimension": _curves(
        HOYOS,
        (3, 5, 10, 15, 20),
        {
            "C2ST-L": (0.902, 0.976, 0.958, 0.922, 0.876),
            "RJSD": (1, 0.998, 0.997, 0.810, 0.236),
            "C2ST-S": (0.473, 0.628, 0.805, 0.726, 0.665),
            "MMD-D": (0.936, 0.776, 0.930, 0.624, 0.232),
            "MMD-O": (0.950, 0.638, 0.084, 0.001, 0),
        },
    ),
    "higgs": _curves(
        ZHAO,
        (1000, 2000, 3000, 5000),
        {
            "H-divergence": (0.240, 0.380, 0.685, 0.930),
            "MMD-D": (0.113, 0.304, 0.403, 0.699),
            "MMD-O": (0.132, 0.291, 0.376, 0.659),
            "C2ST-L": (0.097, 0.232, 0.399, 0.447),
            "C2ST-S": (0.082, 0.183, 0.257, 0.592),
            "ME": (0.120, 0.165, 0.197, 0.410),
            "SCF": (0.095, 0.130, 0.142, 0.261),
        },
    ),
}

_RELEASED = "They are means of the result files that the authors released."
_SHARED_SEED = (
    f"Published figures are from {HOYOS}. {_RELEASED} Their two samples share some random numbers, "
    "so they are approximate."
)
NOTES = {
    "blob": f"Published figures are from {KUEBLER} (AutoML) and {HOYOS}. {_RELEASED} {ZHAO} give "
    "this problem only as a chart.",
    "hdgm": _SHARED_SEED,
    "hdgm-dimension": _SHARED_SEED,
    "higgs": f"Published figures are from table 1 of {ZHAO}, whose H-divergence test ran at level "
    "6%, not 5%. That table gives its average over six sizes as 0.847. This is a slip: the six "
    "figures sum to 4.235, so their average is 0.706.",
    "digits": f"{ZHAO} published a power of 1.00 for their H-divergence at 200 images. They used "
    "another generator, so the figure is not comparable.",
}
