import pytest

from kinecue import KinecueError, read


def test_dates_written_as_one_number_are_not_taken_for_milliseconds(tmp_path):
    stamps = (20240105123059900, 20240105123059933, 20240105123059967, 20240105123100000)
    rows = [f"{stamp},1,2,3,4" for stamp in stamps]
    (tmp_path / "take.csv").write_text("\n".join(["timestamp,head_x,head_y,neck_x,neck_y", *rows]))
    with pytest.raises(KinecueError, match="YYYYMMDDHHMMSSfff"):
        read(tmp_path / "take.csv")
