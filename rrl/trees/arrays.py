"""The types of NumPy arrays by row or by decision. They are apart from rows.py, which loads no NumPy."""

import numpy as np
from numpy.typing import NDArray

type Floats = NDArray[np.float64]
type Ints = NDArray[np.int32]
