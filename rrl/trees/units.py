"""Standard units for the targets of a regression tree: no square overflows, and no offset hides a difference."""

import math
from typing import NamedTuple

from rrl.digits import rounded
from rrl.logic.tree import Node, Tree
from rrl.native.splitter import extent, rescaled
from rrl.trees.rows import Column

_ROUNDING = 1e-15  # targets that all lie within this share of each other are equal but for rounding


class Units(NamedTuple):
    """A target is `origin + size * standard`, where a standard value lies between -2 and 2."""

    origin: float  # the point of the targets' range that is nearest to 0, so that small values keep their digits
    size: float  # a power of two, which scales exactly
    span: float  # from the least target to the greatest

    @classmethod
    def of(cls, targets: Column) -> Units:
        low, high = extent(targets)
        origin = min(max(0.0, low), high) if low <= high else 0.0
        reach = max(high - origin, origin - low, 0.0)
        span = high - low if reach > _ROUNDING * abs(origin) else 0.0
        return cls(origin, math.ldexp(0.5, math.frexp(reach)[1]), span)

    def standard(self, targets: Column) -> Column:
        return rescaled(targets, self.origin, self.size if self.span else math.inf)

    def restored(self, tree: Tree) -> Tree:
        """A tree that was grown on standard values, in the targets' own units."""

        def restore(node: Node) -> Node:
            value = self.origin + self.size * node.value
            node = node._replace(value=rounded(value, self.span) if self.span else value)
            if not node.sums:
                return node
            count, squares = node.sums[:2]
            return node._replace(sums=(count, squares * self.size * self.size, math.sqrt(squares) * self.size))

        return tree._replace(nodes=tuple(map(restore, tree.nodes)))
