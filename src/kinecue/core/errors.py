"""How Kinecue tells users that something is wrong with their input."""

import warnings
from importlib.util import find_spec


class KinecueError(ValueError):
    """A user's mistake. The message names the file, the place and the mend; commands exit with status 2."""


class KinecueWarning(UserWarning):
    """Something the user should know, which does not stop the work."""


def warn(message: str) -> None:
    warnings.warn(message, KinecueWarning, stacklevel=2)


def require(extra: str, purpose: str, *modules: str) -> None:
    """Fail with the install command unless the top-level `modules` of an optional extra are installed."""
    missing = [module for module in modules if find_spec(module) is None]
    if missing:
        raise KinecueError(
            f"{purpose} needs {' and '.join(missing)}. Install the '{extra}' extra: pip install \"kinecue[{extra}]\""
        )
