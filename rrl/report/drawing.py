"""A tree as DOT or SVG."""

import re
from collections.abc import Iterator
from typing import NamedTuple
from unicodedata import east_asian_width
from xml.sax.saxutils import escape

from rrl.bias.naming import Namer
from rrl.logic.priority_list import is_priority_list, list_tree, rule_bodies
from rrl.logic.tree import Tree
from rrl.report.tree_text import definitions_text, leaf_texts, literal_texts

_CHARACTER, _LINE, _PADDING = 7.9, 17, 8  # in pixels, for a 13-pixel monospaced font
_ARROW, _ROW_GAP, _INDENT, _MARGIN = 38, 20, 16, 10
_LOW, _MIDDLE, _HIGH = (246, 190, 160), (247, 245, 238), (150, 205, 235)  # orange to blue, which all eyes tell apart
_TEST, _ROOT, _INK = "#ffffff", "#eceef1", "#59636e"
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")


class Box(NamedTuple):
    """One node of a drawing: its lines of text and its colour."""

    lines: list[str]
    fill: str
    is_leaf: bool = False

    @property
    def width(self) -> float:
        return max(map(_columns, self.lines)) * _CHARACTER + 2 * _PADDING

    @property
    def height(self) -> float:
        return len(self.lines) * _LINE + _PADDING


def markup_text(text: object) -> str:
    """Text that stays text in SVG and HTML, attributes included."""
    return escape(_CONTROL.sub("\ufffd", str(text)), {'"': "&quot;"})


def _columns(line: str) -> int:
    return sum(2 if east_asian_width(character) in "WF" else 1 for character in line)


def _boxes(tree: Tree, namer: Namer) -> Iterator[tuple[int, Box]]:
    """Each node, yes-branch first."""
    values, texts = [node.value for node in tree.nodes if not node.test], leaf_texts(tree)
    low, high = tree.leaf.span(values)
    for index, passed in tree.paths():
        node = tree.nodes[index]
        if node.test:
            yield index, Box(literal_texts(node.test, sum(passed, ()), namer), _TEST)
        else:
            count = f" [{node.examples:,}]" * bool(node.examples)
            share = (node.value - low) / (high - low) if high > low else 0.5
            yield index, Box([texts[index] + count], _shade(share), is_leaf=True)


def _shade(share: float) -> str:
    end, weight = _HIGH if share > 0.5 else _LOW, abs(2 * share - 1)
    return "#" + "".join(f"{round(mid + (far - mid) * weight):02x}" for mid, far in zip(_MIDDLE, end, strict=True))


def _unnested(tree: Tree) -> Tree:
    """A list that was read from a file may share tests between its rules, but each is drawn whole."""
    return list_tree(tree.root, rule_bodies(tree)[:-1]) if is_priority_list(tree) else tree


def _definitions(tree: Tree) -> Box | None:
    lines = definitions_text(tree).splitlines()
    return Box(["invented tests:", *lines], _ROOT) if lines else None


def _dot_text(line: str) -> str:
    """Graphviz reads backslash escapes and character entities in a label."""
    return line.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;")


def tree_dot(tree: Tree, namer: Namer) -> str:
    tree = _unnested(tree)

    def node(name: object, box: Box) -> str:
        label, style = "\\n".join(map(_dot_text, box.lines)), "filled,rounded" if box.is_leaf else "filled"
        return f'  {name} [label="{label}", fillcolor="{box.fill}", style="{style}"];'

    lines = ["digraph tree {", '  node [shape=box, fontname="monospace"];', '  edge [fontname="sans-serif"];']
    if tree.root:
        lines += [node("root", Box(literal_texts(tree.root, (), namer), _ROOT)), "  root -> 0;"]
    boxes = dict(_boxes(tree, namer))
    numbers = {index: number for number, index in enumerate(boxes)}  # the same however the tree was made
    for index, box in boxes.items():
        lines.append(node(numbers[index], box))
        if not box.is_leaf:
            lines.append(f'  {numbers[index]} -> {numbers[tree.nodes[index].yes]} [label=" yes"];')
            lines.append(f'  {numbers[index]} -> {numbers[tree.nodes[index].no]} [label=" no", style=dashed];')
    if definitions := _definitions(tree):
        label = "".join(f"{_dot_text(line)}\\l" for line in definitions.lines)
        lines.append(f'  label="\\n{label}"; labeljust=l; fontname="monospace";')
    return "\n".join([*lines, "}"]) + "\n"


def tree_svg(tree: Tree, namer: Namer) -> str:
    """Yes leads right and no leads down, so each row is a rule, and the width follows the depth, not the leaves."""
    tree = _unnested(tree)
    shapes, row, bottom, width = list[str](), list[tuple[int, Box]](), float(_MARGIN), 0.0
    lefts = {0: float(_MARGIN)}
    above: dict[int, tuple[float, str]] = {}  # where the line down to a node starts, and its label
    if tree.root:
        root = Box(literal_texts(tree.root, (), namer), _ROOT)
        shapes.append(_box_svg(root, _MARGIN, bottom))
        above[0] = bottom + root.height, ""
        bottom, width = bottom + root.height + _ROW_GAP, _MARGIN + root.width
    for index, box in _boxes(tree, namer):
        row.append((index, box))
        if not box.is_leaf:
            continue
        for member, own in row:
            left, node = lefts[member], tree.nodes[member]
            shapes.append(_box_svg(own, left, bottom))
            if member in above:
                start, label = above[member]
                shapes.append(_edge_svg(f"M{left + _INDENT:g} {start:g}V{bottom:g}", label, left + 21, start + 14))
            if node.test:
                right, middle = left + own.width, bottom + (_LINE + _PADDING) / 2
                shapes.append(_edge_svg(f"M{right:g} {middle:g}h{_ARROW}", "yes", right + 9, middle - 4))
                lefts[node.yes], lefts[node.no] = right + _ARROW, left
                above[node.no] = bottom + own.height, "no"
        width = max(width, lefts[index] + box.width)
        bottom, row = bottom + max(own.height for _, own in row) + _ROW_GAP, []
    if definitions := _definitions(tree):
        shapes.append(_box_svg(definitions, _MARGIN, bottom))
        bottom, width = bottom + definitions.height + _ROW_GAP, max(width, _MARGIN + definitions.width)
    width, height = round(width + _MARGIN), round(bottom - _ROW_GAP + _MARGIN)
    start_tag = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" '
        'role="img" font-family="Menlo, Consolas, DejaVu Sans Mono, monospace" font-size="13" fill="#1f2328">'
    )
    what = f"A priority list of {tree.leaves} rules" if is_priority_list(tree) else f"A tree of {tree.leaves} leaves"
    title = f"<title>{what}</title>"
    return "\n".join([start_tag, title, f'<rect width="{width}" height="{height}" fill="#fff"/>', *shapes, "</svg>\n"])


def _box_svg(box: Box, left: float, top: float) -> str:
    lines = (
        f'<text x="{left + _PADDING:g}" y="{top + _LINE * number:g}">{markup_text(line)}</text>'
        for number, line in enumerate(box.lines, 1)
    )
    return (
        f'<rect x="{left:g}" y="{top:g}" width="{box.width:g}" height="{box.height:g}" '
        f'rx="{12 if box.is_leaf else 3}" fill="{box.fill}" stroke="{_INK}"/>{"".join(lines)}'
    )


def _edge_svg(path: str, label: str, x: float, y: float) -> str:
    text = f'<text x="{x:g}" y="{y:g}" font-size="11" fill="{_INK}">{label}</text>' * bool(label)
    return f'<path d="{path}" stroke="{_INK}" fill="none"/>{text}'
