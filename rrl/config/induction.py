"""The section that says how trees are grown."""

from dataclasses import dataclass

from rrl.config.values import choice, number, setting, truth, whole


@dataclass(frozen=True)
class InductionSettings:
    """The section [induction]: how trees are grown, stopped and pruned."""

    algorithm: str = setting("batch", choice("batch", "tg"))  # of rrl induce
    target: str | None = setting(None, choice("q", "p", "policy"))  # of rrl induce: whichever plays best
    max_depth: int | None = setting(None, whole(0))  # tests on a path
    max_leaves: int | None = setting(None, whole())
    min_leaf: int = setting(1, whole())  # examples in a leaf
    min_split: int = setting(2, whole())  # examples in a node that is split
    min_split_share: float = setting(0.0, number(0, 1))  # the same, as a share of all the examples
    min_variance: float = setting(0.0, number(0))  # regression: a node with no more than this is a leaf
    significance: float = setting(1.0, number(0, 1, above=True))  # regression: the F-test's level for a split
    purity: float = setting(1.0, number(0, 1, above=True))  # classification: a node this pure is a leaf
    heuristic: str = setting("gain", choice("gain", "gainratio"))  # classification: how splits are ranked
    lookahead: str = setting("auto", choice("auto", "declared", "none"))  # which pairs of tests a node may hold
    max_constants: int = setting(64, whole())  # for each #Type argument
    pruning: str = setting("none", choice("none", "reduced-error", "error-based"))  # of Q, P and class trees
    validation_share: float = setting(1 / 3, number(0, 0.9, above=True))  # that reduced-error pruning holds out
    confidence: float = setting(0.25, number(0, 0.999, above=True))  # error-based pruning: lower prunes more
    raising: bool = setting(True, truth)  # error-based pruning may put a node's larger branch in its place
    discretise: str = setting("none", choice("none", "entropy"))  # fix thresholds before growth, after Fayyad and Irani
    max_thresholds: int = setting(8, whole())  # that discretisation gives a number
