"""Keeps JSON values small while nobody looks at them."""

import pickle
import zlib
from typing import Any, NamedTuple

# A window of 4 KiB and small tables: setting up the usual ones takes longer than deflating a binding.
_WINDOW_BITS = 12
_MEMORY_LEVEL = 4


class Packed(NamedTuple):
    deflated: bytes
    sample: bytes

    def unpack(self) -> Any:
        return pickle.loads(zlib.decompressobj(-_WINDOW_BITS, self.sample).decompress(self.deflated))


class Packer:
    """For values that are alike. Each is deflated against the first, which has most of its field names and words."""

    def __init__(self) -> None:
        self._sample = b""

    def pack(self, value: Any) -> Packed:
        data = pickle.dumps(value)
        self._sample = self._sample or data[: 2**_WINDOW_BITS]
        deflater = zlib.compressobj(zlib.Z_BEST_SPEED, wbits=-_WINDOW_BITS, memLevel=_MEMORY_LEVEL, zdict=self._sample)
        return Packed(deflater.compress(data) + deflater.flush(), self._sample)
