"""MediaPipe's pose and hand landmarkers behind one interface."""

from typing import Any

import numpy as np

from kinecue.core.errors import KinecueError
from kinecue.pose.joints import Landmarks
from kinecue.pose.kinds import HAND, Kind
from kinecue.pose.libraries import lacks_library, mediapipe, opencv


class Landmarker:
    """Finds up to `room` bodies in consecutive pictures. It keeps to those that it has until it loses them."""

    def __init__(self, kind: Kind, model: bytes, room: int) -> None:
        self._cv2, self._kind, self._millisecond = opencv(), kind, -1
        self._mediapipe = mediapipe()
        self._rgb: np.ndarray | None = None
        """Used again for each picture, since MediaPipe copies it and fresh memory is slow."""
        vision = self._mediapipe.tasks.vision
        shared = self._mediapipe.tasks.BaseOptions(model_asset_buffer=model), vision.RunningMode.VIDEO
        if kind is HAND:
            task, options = vision.HandLandmarker, vision.HandLandmarkerOptions(*shared, num_hands=room)
        else:
            task, options = vision.PoseLandmarker, vision.PoseLandmarkerOptions(*shared, num_poses=room)
        try:
            self._task = task.create_from_options(options)
        except (RuntimeError, ValueError, FileNotFoundError) as error:  # The last is a part that the archive lacks.
            message = f"--{kind.name}-model must be one of MediaPipe's {kind.name} landmarkers: {error}"
            raise KinecueError(message) from error
        except OSError as error:
            raise lacks_library(error) from error

    def find(self, picture: np.ndarray, time: float) -> list[Landmarks]:
        """`picture` is `(height, width, 3)` BGR."""
        self._rgb = self._cv2.cvtColor(picture, self._cv2.COLOR_BGR2RGB, self._rgb)
        self._millisecond = max(round(time * 1000), self._millisecond + 1)
        image = self._mediapipe.Image(self._mediapipe.ImageFormat.SRGB, self._rgb)
        found = self._task.detect_for_video(image, self._millisecond)
        size = picture.shape[1], picture.shape[0]
        if self._kind is HAND:
            hands = zip(found.hand_world_landmarks, found.hand_landmarks, found.handedness, strict=True)
            return [Landmarks.of_hand(_xyz(world), _xyz(seen), size, _side(sides[0])) for world, seen, sides in hands]
        return [
            Landmarks.of_person(_xyz(world), _xyz(seen), size, np.array([joint.visibility for joint in seen]))
            for world, seen in zip(found.pose_world_landmarks, found.pose_landmarks, strict=True)
        ]

    def close(self) -> None:
        self._task.close()


def _xyz(landmarks: list[Any]) -> np.ndarray:
    return np.array([(joint.x, joint.y, joint.z) for joint in landmarks])


def _side(category: Any) -> float:
    """The Tasks API names the performer's own side in an unmirrored picture. The legacy Hands API did the opposite."""
    return (2 * category.score - 1) * (1 if category.category_name == "Right" else -1)
