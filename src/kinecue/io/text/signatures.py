"""What a file is by its first bytes, so that one that cannot be read is called by its name."""

import re

_KINDS = {
    rb"\x89HDF\r\n": "an HDF5 file. Those of DeepLabCut and SLEAP are read if their name ends in .h5 or .slp",
    rb"PAR1\x15": "a Parquet file. It is read if its name ends in .parquet",
    rb"\x1f\x8b": "a gzip archive. A table is read if its name ends in .csv.gz. Unpack any other",
    rb"PK\x03\x04.{26}mimetypeapplication/vnd\.oasis": "an OpenDocument file. Save a spreadsheet as .xlsx or CSV",
    rb"PK\x03\x04": "a ZIP archive or an Office document. Unpack an archive. A workbook's name must end in .xlsx",
    rb"\xd0\xcf\x11\xe0": "an old or encrypted Office document. Save a workbook as .xlsx, without a password",
    rb"BZh\d1AY|\xfd7zXZ|\x28\xb5\x2f\xfd|7z\xbc\xaf|Rar!\x1a|.{257}ustar[\0 ]": "an archive. Unpack it",
    rb"\x93NUMPY": "a NumPy array. It is read if its name ends in .npy",
    rb"\x80[\x02-\x05]": "a Python pickle, which can run code and is never loaded. Save its arrays as .npz or CSV",
    rb"MATLAB \d\.\d MAT-file": "a MATLAB file. Save its array as CSV, with writematrix",
    rb"ARROW1\0": "an Arrow or Feather file. Save it as Parquet or CSV",
    rb"SQLite format 3\0": "an SQLite database. Export its table as CSV",
    rb"Kaydara FBX|; FBX \d|glTF\x02": "an FBX or glTF scene. Export its animation as BVH",
    rb"ooBinaryFile": "a binary Praat file. In Praat, choose Save as text file",
    rb"%PDF-": "a PDF document",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a": "a picture. Poses are tracked in videos",
    rb"RIFF....WAVE|ID3[\x02-\x04]|fLaC\0|OggS\0": "a sound file",
    rb"\0...ftyp|RIFF....AVI |\x1a\x45\xdf\xa3": "a video. It is read if its name ends in .mp4, .mov, .avi or .mkv",
}
_MARKUP = {
    rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype )?html": "a web page. Was it saved in place of the file that it links to?",
    rb"(\xef\xbb\xbf)?\s*<\?xml": "XML. Of that, ELAN's .eaf, CVAT's .xml and Xsens's .mvnx are read",
    rb"version https://git-lfs": "a Git LFS pointer. Fetch the file itself with git lfs pull",
}


def kind_of(start: bytes) -> str | None:
    """Words to follow "this is", for a file that begins so and is no table."""
    kind = next((kind for mark, kind in (_KINDS | _MARKUP).items() if re.match(mark, start, re.DOTALL)), None)
    return kind and kind + "." * (not kind.endswith("?"))
