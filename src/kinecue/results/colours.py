"""The colours of classes in pages and plots."""

# Okabe and Ito's colours, which most colour-blind readers can tell apart, then Paul Tol's.
_COLOURS = (
    "#0072b2",
    "#e69f00",
    "#009e73",
    "#cc79a7",
    "#56b4e9",
    "#d55e00",
    "#f0e442",
    "#332288",
    "#999933",
    "#882255",
)


def colour(index: int) -> str:
    # The golden angle keeps each new hue far from the earlier ones.
    return _COLOURS[index] if index < len(_COLOURS) else f"hsl({index * 137.5 % 360:.0f} 55% {40 + index % 3 * 12}%)"


def clock(seconds: float) -> str:
    """As a video player shows it: `1:05`."""
    minutes, rest = divmod(int(seconds), 60)
    return f"{minutes}:{rest:02}" if minutes < 60 else f"{minutes // 60}:{minutes % 60:02}:{rest:02}"
