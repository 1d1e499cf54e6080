"""A picture's size from its header, so that a huge one is refused before it is decoded."""

import io
import struct
import warnings

from PIL import Image

# Each caller has a limit of its own, and names the size when it refuses a picture.
Image.MAX_IMAGE_PIXELS = None
# Pillow warns of damaged metadata, which does not spoil the picture.
warnings.filterwarnings("ignore", category=UserWarning, module=r"PIL\.")


def picture_size(data: bytes) -> tuple[int, int] | None:
    """Width and height of a JPEG, PNG, BMP or WebP picture, or else None."""
    file = io.BytesIO(data)
    try:
        if data.startswith(b"\x89PNG"):
            # Pillow refuses a good PNG if its metadata is large, or has a wrong checksum.
            return struct.unpack_from(">II", data, 16)
        picture = Image.open(file, formats=("JPEG", "BMP", "WEBP"))
    except (OSError, ValueError, struct.error):
        return None
    # Some builds of OpenCV fill the rest of a half-copied JPEG with grey.
    cut_short = data.startswith(b"\xff\xd8") and data.find(b"\xff\xd9", file.tell()) < 0
    return None if cut_short else picture.size
