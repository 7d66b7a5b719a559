"""Whether a WAV file's header tells the truth about its length. Recorders that crash or stream leave it wrong."""

import os
import struct
from typing import Literal

Length = Literal["right", "overstated", "unknown"]
_STREAMED = (0, 0x7FFFFFFF, 0xFFFFFFFF)


def stated_length(descriptor: int, file_size: int) -> Length | None:
    """None if the file is no RIFF WAV; "unknown" if the sound runs to the end of the file, whatever the header says."""
    opening, position = os.pread(descriptor, 12, 0), 12
    if opening[:4] != b"RIFF" or opening[8:] != b"WAVE":
        return None
    while len(header := os.pread(descriptor, 8, position)) == 8:
        name, size = struct.unpack("<4sI", header)
        after = file_size - position - 8 - size
        position += 8 + size + size % 2
        if name == b"data":
            if after < 0:
                return "unknown" if size in _STREAMED else "overstated"
            return "right" if after < 10 or _is_metadata(os.pread(descriptor, 8, position), after) else "unknown"
    return None


def _is_metadata(header: bytes, room: int) -> bool:
    """Whether what follows the sound is a tag or another chunk, and not more sound."""
    name, size = struct.unpack("<4sI", header)
    return name[:3] in (b"ID3", b"TAG") or (name.strip().replace(b"_", b"").isalnum() and size <= room)
