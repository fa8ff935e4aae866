"""The layouts that Kinecue knows by name, and layouts made from a file's joint names or a user's TOML file."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from kinecue.core.errors import KinecueError
from kinecue.core.files import StrPath
from kinecue.core.skeletons.anatomy import RIG, SIDES, connect, hand_joints, snake, squash, standard_name, without_owner
from kinecue.core.skeletons.layout import Layout


class Known(NamedTuple):
    joints: str
    """In the tracker's order. `a,b:c,d` stands for `a_c a_d b_c b_d`."""
    dims: tuple[int, ...]
    """Those in which its count of unnamed joints points to it. None do where projects differ in the joints' order."""
    up: str | None
    """Where up usually is in this tracker's output."""
    synonyms: str = ""
    """`theirs=ours`, for words that mean something else in other layouts."""


_KINECT_LIMBS = (
    "shoulder,elbow,wrist,hand:left shoulder,elbow,wrist,hand:right hip,knee,ankle,foot:left hip,knee,ankle,foot:right"
)
_AZURE_ARM = "clavicle,shoulder,elbow,wrist,hand,hand_tip,thumb"
_COCO = "nose eye,ear,shoulder,elbow,wrist,hip,knee,ankle:left,right"
_OPENPOSE_FEET = "foot,small_toe,heel:left foot,small_toe,heel:right"
_MEDIAPIPE_POSE = (
    "nose eye_inner,eye,eye_outer:left eye_inner,eye,eye_outer:right "
    "ear,mouth,shoulder,elbow,wrist,pinky,index,thumb,hip,knee,ankle,heel,foot:left,right"
)
_FACE = "face:" + ",".join(map(str, range(468)))
_HANDS = " ".join(joint for side in SIDES for joint in hand_joints(side))
KNOWN = {
    "kinect-v2": Known(
        f"spine_base spine_mid neck head {_KINECT_LIMBS} spine_shoulder hand_tip,thumb:left hand_tip,thumb:right",
        (3,),
        "+y",
    ),
    "kinect-v1": Known(f"spine_base spine_mid spine_shoulder head {_KINECT_LIMBS}", (3,), "+y"),
    "azure-kinect": Known(
        f"spine_base spine_mid spine_chest neck {_AZURE_ARM}:left {_AZURE_ARM}:right hip,knee,ankle,foot:left "
        "hip,knee,ankle,foot:right head nose eye,ear:left eye,ear:right",
        (3,),
        "-y",
    ),
    "mediapipe-pose": Known(_MEDIAPIPE_POSE, (2, 3), "-y"),
    "mediapipe-holistic": Known(f"{_MEDIAPIPE_POSE} {_FACE} {_HANDS}", (), "-y"),
    "mediapipe-pose-face": Known(f"{_MEDIAPIPE_POSE} {_FACE}", (), "-y"),
    "mediapipe-pose-hands": Known(f"{_MEDIAPIPE_POSE} {_HANDS}", (), "-y"),
    "mediapipe-hand": Known("wrist thumb:cmc,mcp,ip,tip index,middle,ring,pinky:mcp,pip,dip,tip", (2, 3), "-y"),
    "leap-hand": Known("palm thumb:a,b,end index,middle,ring,pinky:a,b,c,end", (3,), None),
    "coco-17": Known(_COCO, (2, 3), "-y"),
    "coco-18": Known(
        "nose neck shoulder,elbow,wrist:right shoulder,elbow,wrist:left hip,knee,ankle:right hip,knee,ankle:left "
        "eye:right,left ear:right,left",
        (2, 3),
        "-y",
    ),
    "body-25": Known(
        "nose neck shoulder,elbow,wrist:right shoulder,elbow,wrist:left spine_base hip,knee,ankle:right "
        f"hip,knee,ankle:left eye,ear:right,left {_OPENPOSE_FEET}",
        (2, 3),
        "-y",
    ),
    "body-25b": Known(f"{_COCO} neck head_top {_OPENPOSE_FEET}", (2, 3), "-y"),
    "halpe-26": Known(
        f"{_COCO} head_top neck spine_base foot,small_toe,heel:left,right", (2, 3), "-y", "head=head_top"
    ),
    "h36m": Known(
        "spine_base hip,knee,ankle:right hip,knee,ankle:left spine_mid spine_shoulder neck head "
        "shoulder,elbow,wrist:left shoulder,elbow,wrist:right",
        (2, 3),
        "+z",
        "foot_*=ankle_*",
    ),
}
NUMBERED = "numbered"
"""In place of a layout: unnamed joints stay numbers, with no bones or sides."""
_OTHER_NAMES = {
    "ntu": "kinect-v2",
    "azure": "azure-kinect",
    "mediapipe": "mediapipe-pose",
    "holistic": "mediapipe-holistic",
    "blazepose": "mediapipe-pose",
    "mediapipehands": "mediapipe-hand",
    "coco": "coco-17",
    "human36m": "h36m",
    "openpose25": "body-25",
    "openpose25b": "body-25b",
}


@cache
def _joints(name: str) -> tuple[str, ...]:
    groups = (group.partition(":") for group in KNOWN[name].joints.split())
    return tuple(f"{a}_{b}".rstrip("_") for left, _, right in groups for a in left.split(",") for b in right.split(","))


def get_layout(name: StrPath | Layout) -> Layout:
    """A known layout by its name, or the user's own from a TOML file."""
    if isinstance(name, Layout):
        return name
    if Path(name).suffix.lower() == ".toml":
        return _from_toml(Path(name))
    names = {squash(known): known for known in KNOWN} | _OTHER_NAMES
    key = squash(str(name))
    found = names.get(key) or names.get(key.removeprefix("openpose"))
    if not found:
        raise KinecueError(f"there is no layout {str(name)!r}. Give one of {', '.join(KNOWN)}, or a .toml file.")
    return _known(found)


@cache
def _known(name: str) -> Layout:
    return connect(name, _joints(name))


def given_layout(name: StrPath | Layout | None) -> Layout | None:
    """The layout that a `--layout` option names, if it names one."""
    return None if name is None or name == NUMBERED else get_layout(name)


def layouts_with(count: int, dims: int) -> list[str]:
    """The known layouts that `count` unnamed joints could be."""
    return [name for name, known in KNOWN.items() if len(_joints(name)) == count and dims in known.dims]


def layout_from_names(names: Sequence[str]) -> Layout:
    """The layout of joints with these names, in this order. Names that are not known are kept, without bones."""
    names = without_owner(names)
    for name, known in KNOWN.items():
        if len(_joints(name)) == len(names):
            found = [standard_name(joint, known.synonyms) or snake(joint) for joint in names]
            if set(found) == set(_joints(name)):
                return connect(name if tuple(found) == _joints(name) else f"{name}, reordered", found)
    is_rig = any(standard_name(name, RIG) in ("elbow_left", "elbow_right") for name in names)
    is_rig = is_rig and not any(standard_name(name) in ("elbow_left", "elbow_right") for name in names)
    joints: dict[str, None] = {}
    for i, name in enumerate(names):
        spellings = (standard_name(name, RIG if is_rig else ""), snake(name), f"{snake(name)}_{i}".lstrip("_"))
        joints[next((joint for joint in spellings if joint and joint not in joints), f"joint_{i}_")] = None
    return connect("custom", tuple(joints))


def select_joints(layout: Layout, spec: str) -> Layout:
    """Part of a layout: `upper-body`, `lower-body`, `no-face`, or joints and parts such as `head,arm_left,hip_left`."""
    legs = [joint for side in SIDES for joint in layout.part(f"leg_{side}")]
    groups = {squash(part): list(members) for part, members in layout.parts}
    if legs:
        groups["upperbody"] = [joint for joint in layout.joints if joint not in legs]
        groups["lowerbody"] = [*layout.part("trunk")[:1], *legs]
    elif layout.part("arm_left") or layout.part("arm_right"):
        groups["upperbody"] = list(layout.joints)
    groups["noface"] = [joint for joint in layout.joints if joint not in layout.part("face")]
    groups |= {squash(joint): [joint] for joint in layout.joints}
    chosen = []
    for word in filter(str.strip, spec.split(",")):
        found = groups.get(squash(word)) or groups.get(squash(standard_name(word) or ""))
        if not found:
            raise KinecueError(f"--joints: {layout.name} has no {word.strip()!r}. It has {', '.join(layout.joints)}.")
        chosen += found
    if len(set(chosen)) < 2:
        raise KinecueError(f"--joints {spec}: a pose needs at least two joints.")
    return layout.subset(chosen)


def _from_toml(path: Path) -> Layout:
    import msgspec

    class Described(msgspec.Struct, forbid_unknown_fields=True):
        joints: list[str]
        name: str = path.stem
        bones: tuple[tuple[str, str], ...] = ()
        parts: dict[str, list[str]] = {}

    try:
        said = msgspec.toml.decode(path.read_text(encoding="utf-8-sig"), type=Described)
    except (OSError, ValueError, RecursionError, msgspec.DecodeError) as error:
        raise KinecueError(f"{path}: cannot be read as a layout: {error}.") from error
    layout = layout_from_names(said.joints)
    ours = dict(zip(map(squash, said.joints), layout.joints, strict=True))
    if not 0 < len(ours) == len(said.joints):
        raise KinecueError(f"{path}: `joints` has a name twice, or none.")
    if unknown := [name for group in (*said.bones, *said.parts.values()) for name in group if squash(name) not in ours]:
        raise KinecueError(f"{path}: a bone or part names {unknown[0]!r}, which is not in `joints`.")
    bones = tuple((ours[squash(parent)], ours[squash(child)]) for parent, child in said.bones)
    parents: dict[str, str] = {}
    for parent, child in bones:
        ancestor = parent
        while ancestor in parents:
            ancestor = parents[ancestor]
        if child in parents or ancestor == child:
            raise KinecueError(f"{path}: bone {[parent, child]}: bones are [parent, child] pairs that form a tree.")
        parents[child] = parent
    parts = tuple((snake(part), tuple(ours[squash(name)] for name in names)) for part, names in said.parts.items())
    return Layout(said.name, layout.joints, bones or layout.bones, parts or layout.parts)
