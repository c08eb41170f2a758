import re
import shutil
from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest
from harness import CONFIG, rrl, write_files

from rrl.runs.curves import curve_image

BLOCKS = ("--config", "blocks-3.cfg")
POLICY = """\
q(1.0, 5, E) :- goal_on(A,B,E), action_move(C,D,E), action_move(A,B,E), !.
q(0.5, 7, E) :- goal_on(A,B,E), action_move(C,D,E), on(C,F,E), equal(F,A,E), !.
q(0.0, 9, E) :- goal_on(A,B,E), action_move(C,D,E), !.
"""
ODD = '<b>"é" &amp; \\\\N</b>'


@pytest.fixture
def policy(tmp_path):
    write_files(tmp_path, {"policy.pl": POLICY})
    return tmp_path / "policy.pl"


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    folders = [tmp_path_factory.mktemp("runs") / name for name in ("first", "_<i>$a$ & b")]
    for seed, folder in enumerate(folders):
        options = "--steps", 3000, "--jobs", 1, "--algorithm", ["gradient", "auto"][seed]
        assert rrl("train", *BLOCKS, "--out", folder, *options).returncode == 0
    return folders


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.links, self.texts = [], [], []
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.links += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, data):
        self.texts.append(data)


def test_prolog_reads_back_as_the_same_tree(policy, tmp_path):
    text = rrl("show", policy, *BLOCKS).stdout
    assert text.splitlines()[2] == "+-yes: 1  [5]"
    assert rrl("show", policy, *BLOCKS, "-o", tmp_path / "copy.pl").returncode == 0
    assert rrl("show", tmp_path / "copy.pl").stdout == text


def test_boxes_of_a_named_policy_do_not_overlap():
    drawing = ElementTree.fromstring(rrl("show", "reasonable", "--config", "risk.cfg", "--format", "svg").stdout)
    boxes = [
        [float(one.get(key)) for key in ("x", "y", "width", "height")]
        for one in drawing
        if one.get("x") and one.get("rx")
    ]
    assert len(boxes) > 4
    for number, (x, y, width, height) in enumerate(boxes):
        assert x + width <= float(drawing.get("width")) and y + height <= float(drawing.get("height"))
        assert all(x >= a + w or a >= x + width or y >= b + h or b >= y + height for a, b, w, h in boxes[:number])


def test_users_text_stays_text(tmp_path):
    bias, rule = "begin(tests)\nname(#[a])\nend(tests)\n", f"q(1, 1, E) :- name('{ODD}', E), !.\nq(0, 1, _).\n"
    write_files(tmp_path, {"a.cfg": CONFIG, "world.pl": "", "world.bias": bias, "p.pl": rule})

    def shown(form):
        return rrl("show", tmp_path / "p.pl", "--config", tmp_path / "a.cfg", "--format", form).stdout

    test = f"name('{ODD}')"
    assert test in [element.text for element in ElementTree.fromstring(shown("svg"))]
    page = Page(shown("html"))
    assert test in page.texts and "b" not in page.tags
    label = re.search(r'0 \[label="((?:[^"\\]|\\.)*)", fill', shown("dot"))[1]
    assert re.sub(r"\\(.)", r"\1", label).replace("&amp;", "&") == test


def test_runs_make_one_self_contained_page(runs, tmp_path):
    assert rrl("show", *runs, "-o", tmp_path / "runs.html").returncode == 0
    page = Page((tmp_path / "runs.html").read_text())
    assert [link[:18] for link in page.links] == ["data:image/svg+xml", "data:image/png;bas"]
    assert any("route: an exact teacher" in text for text in page.texts)
    assert page.tags.count("svg") == 2 and not {"script", "i"} & set(page.tags)
    assert str(runs[1]) in page.texts


def test_an_unfinished_or_damaged_run(runs, tmp_path):
    run = shutil.copytree(runs[0], tmp_path / "run")
    (run / "policy.pl").unlink()
    assert "img" in Page(rrl("show", run, "--format", "html").stdout).tags
    assert "no policy yet" in rrl("show", run).stderr
    (run / "metrics.csv").write_text("decisions,seconds\n1,2\nmany,3\n")
    assert "metrics.csv:3: " in rrl("show", run, "--format", "html").stderr


def test_curves_leave_out_a_measure_that_repeats_another():
    rows = [{"decisions": str(n), "success_rate": f"0.{n}", "mean_return": f"0.{n}"} for n in range(300)]
    texts = [element.text for element in ElementTree.fromstring(curve_image({"run": rows}, "svg")).iter()]
    assert "success rate" in texts and "return" not in texts


def test_a_decision_is_explained_with_its_bindings(policy, tmp_path):
    write_files(tmp_path, {"s": "on(c,a), on(a,floor), on(b,floor), clear(c), clear(b)\n"})
    text = rrl("show", policy, *BLOCKS, "--states", tmp_path / "s").stdout
    assert re.search(r"step 1: the agent takes move\(c,\w+\), with value 0.5, at random among 2", text)
    assert re.search(r"\n  no +action_move.*\n  yes +on\(.* = a\n", text)
    assert re.search(r"move\(b,c\) +0  otherwise", text)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["random"], "not a tree"),
        (["."], "no run.json"),
        (["policy.pl", "-o", "tree.png"], "no format has this suffix"),
        (["policy.pl", "policy.pl", "--format", "svg"], "one policy"),
        (["policy.pl", "--step", 100_000], "the episode ends after"),
    ],
)
def test_bad_requests(policy, monkeypatch, arguments, words):
    monkeypatch.chdir(policy.parent)
    finished = rrl("show", *arguments, *BLOCKS)
    assert (finished.returncode, words in finished.stderr) == (2, True)
