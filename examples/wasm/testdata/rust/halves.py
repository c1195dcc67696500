"""Prints what numpy's float16 makes of some numbers: python3 halves.py > halves.txt"""

import numpy as np

# Both ends of the subnormal range, of some exponents, and of the finite range.
lower = np.array([0, 1, 2, 0x03FE, 0x03FF, 0x0400, 0x07FF, 0x3BFF, 0x3C00, 0x3C01, 0x7BFD, 0x7BFE], np.uint16)
ties = (lower.view(np.float16).astype(float) + (lower + 1).view(np.float16)) / 2
random = np.random.default_rng(1)
numbers = np.concatenate([
    ties,
    np.nextafter(ties, 0),
    -np.nextafter(ties, np.inf),
    random.uniform(-1, 1, 40) * 2.0 ** random.integers(-26, 16, 40),
    [0.0, -0.0, 5e-324, 65504, np.nextafter(65520, 0), np.inf, -np.inf, np.nan],
])
for x in numbers:
    print(float(x), float(np.float16(x)))
