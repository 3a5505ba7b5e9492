"""The package against the program and the expected tables."""

import doctest
import io
import json
import multiprocessing
import pickle
import subprocess
import sys
from decimal import Decimal
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import zeckgame

ROOT = Path(__file__).parents[2]


def program(*words):
    command = [Path(sys.executable).with_name("zeckgame"), *words, "--format", "csv"]
    return pd.read_csv(io.BytesIO(subprocess.check_output(command)), keep_default_na=False)


@pytest.mark.parametrize("device", ["cpu", "gpu"])
def test_both_devices_give_the_published_fingerprint(device):
    assert zeckgame.solve(np.int32(100), device=device) == zeckgame.Solution(
        100, 2, 97075, 674725, 22854, "f71e9e487356826a"
    )


@pytest.mark.parametrize("adapter", [0, "all", [0], np.arange(1)])
def test_adapters_are_named_as_on_the_command_line(adapter, caplog):
    with caplog.at_level("INFO", logger="zeckgame"):
        assert zeckgame.solve(30, adapter=adapter) == zeckgame.solve(30)
    assert "adapter, " in caplog.text


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: zeckgame.layers(20, variant="Reversed"), "layers 20 --variant reversed"),
        (lambda: zeckgame.layers(30, "grundy", game=(2, 1)), "layers 30 --by grundy --game 2,1"),
        (lambda: zeckgame.lengths(start="1^9+5"), "lengths --from 1^9+5"),
        (lambda: zeckgame.solve(range(2, 30, 3)), "solve 2..29:3"),
        (lambda: zeckgame.solve(np.array([9, 4]), game="bergman"), "solve 9,4 --game bergman"),
        (lambda: zeckgame.solve([3, 1], start="1^n+2^3"), "solve 3,1 --from 1^n+2^3"),
        (lambda: zeckgame.lengths(range(4, 1, -1), start="1^n+2"), "lengths 4,3,2 --from 1^n+2"),
        (lambda: zeckgame.positions(6, game="bergman"), "positions 6 --game bergman"),
        (
            lambda: zeckgame.positions([14, 6], where=["winner=1", "a5=0"]),
            "positions 14,6 --where winner=1 --where a5=0",
        ),
        (lambda: zeckgame.position([3, 2, 0, 1]), "position 1^3+2^2+5"),
        (lambda: zeckgame.position("1^12", seats="AAB"), "position 1^12 --seats AAB"),
        (
            lambda: zeckgame.position("8+3", variant="reversed", line=True, quickest=True),
            "position 8+3 --variant reversed --line --quickest",
        ),
        (lambda: zeckgame.teams(9, "2v1v1"), "solve 9 --seats 2v1v1"),
        (lambda: zeckgame.positions(14, misere=True), "positions 14 --misere"),
        (
            lambda: zeckgame.positions(14, "turns_left,winning_moves,grundy", game="quilt"),
            "positions 14 --game quilt --with turns_left,winning_moves,grundy",
        ),
        (
            lambda: [zeckgame.check_strategy(9, 2, ["s2", "greedy"])],
            "strategy 9 --player 2 --strategy S2,greedy",
        ),
    ],
)
def test_a_result_has_the_commands_columns(call, words):
    pd.testing.assert_frame_equal(pd.DataFrame(call()), program(*words.split()), check_dtype=False)


def test_a_rules_file_gives_the_expected_rows():
    expected = pd.read_csv(ROOT / "tests/data/games.csv").query("rules == 'pell'")
    assert len(expected) > 20
    for row in expected.itertuples():
        found = zeckgame.solve(row.n, rules=ROOT / "games/pell.toml", misere=row.play == "misere")
        assert (found.winner, found.losing, found.edges) == (row.winner, row.losing, row.edges)


@pytest.mark.parametrize(
    ("keywords", "words"),
    [({"n": range(200, 401, 100)}, ["200..400:100"]), ({"largest": True}, ["--largest"])],
)
def test_estimate_has_the_commands_columns(keywords, words):
    found = zeckgame.estimate(**keywords, memory="12M", threads=2, rate=1e3)
    expected = program("estimate", *words, "--memory=12M", "--threads=2", "--rate=1e3")
    pd.testing.assert_frame_equal(pd.DataFrame(found), expected, check_dtype=False)


def test_rules_may_be_a_dict():
    moves = ("a(i) + a(i+1)^2 → a(i+2)", "a(i)^3 -> greedy")
    keys = {"name": None, "terms": np.array([1, 3]), "next": [np.int8(2), 1], "moves": moves}
    assert zeckgame.solve(50, rules=keys) == zeckgame.solve(50, rules=ROOT / "games/pell.toml")


def test_moves_need_no_solve():
    listed = pd.DataFrame(zeckgame.moves([3, 2, 0, 1]))
    assert listed.equals(program("position", "1^3+2^2+5")[listed.columns])
    assert zeckgame.moves("1^1000000000000", memory="1M")[0]["result"] == "1^999999999998+2"


def test_a_position_needs_no_room_for_the_labels_of_its_total():
    with pytest.raises(MemoryError):
        zeckgame.Table(310, memory="12M")
    found = zeckgame.position("1^303+2+5", memory="12M")
    assert found["winner"][0] == zeckgame.Table(310).losing([[303, 1, 0, 1]])[0] + 1
    assert found["grundy"][0] is None
    with pytest.raises(ValueError, match="for two players"):
        zeckgame.position("1^9", seats="AAB", line=True)


def test_a_map_has_its_winners_as_an_array():
    low = pd.DataFrame(zeckgame.positions(30)).query("a1 + 2 * a2 + 3 * a3 == 30")
    winners = zeckgame.map(30).winners
    assert np.array_equal(winners[low.a3, low.a2], low.winner)
    assert np.count_nonzero(winners) == len(low)


def test_results_can_be_pickled(tmp_path):
    def copy(result):
        return pickle.loads(pickle.dumps(result))

    for result in zeckgame.solve(9), zeckgame.draw(4), zeckgame.prove(), zeckgame.moves("1^2"):
        assert copy(result) == result
    assert np.array_equal(copy(zeckgame.map(9)).winners, zeckgame.map(9).winners)

    rules = tmp_path / "pell.toml"
    rules.write_text((ROOT / "games/pell.toml").read_text())
    solved = zeckgame.Table(40, rules=rules, misere=True)
    rules.unlink()
    for table in solved, zeckgame.Table.open(ROOT / "tests/data/table-v1.bin"):
        assert copy(copy(table)).moves("1^31+3^3") == table.moves("1^31+3^3")

    with multiprocessing.get_context("spawn").Pool(1) as pool:
        assert pool.map(zeckgame.solve, [9]) == [zeckgame.solve(9)]


def test_counts_of_games_are_exact():
    games = zeckgame.lengths(45)["games"]
    assert max(games) > 2**64
    assert [str(count) for count in games] == list(program("lengths", "45")["games"].astype(str))


def test_tables_answer_from_memory_and_from_a_file():
    frame = pd.DataFrame(zeckgame.positions(40))
    counts = frame.filter(regex=r"^a\d")
    for table in zeckgame.Table(40), zeckgame.Table.open(ROOT / "tests/data/table-v1.bin"):
        for form in (
            counts,
            counts.to_numpy(np.uint8),
            counts.to_numpy(object),
            counts.values.tolist(),
        ):
            assert np.array_equal(table.losing(form), frame["winner"] == 2)
        assert table.losing([]).shape == (0,)
        moves = pd.DataFrame(table.moves([8, 3, 0, 0, 0, 2]))
        assert moves.equals(program("position", "1^8+2^3+13^2")[moves.columns])


def test_a_function_can_stand_for_a_list():
    def highest_combine(counts, legal):
        assert len(counts) == 6
        return max(legal, key=lambda name: (name[0] == "C", int(name[1:])))

    for n in range(13, 21):
        by_list = zeckgame.check_strategy(n, 2, "combine-largest")
        by_function = zeckgame.check_strategy(n, 2, choose=highest_combine)
        assert by_function == {**by_list, "strategy": "highest_combine"}
        partial = zeckgame.check_strategy(n, 2, choose=lambda *_: ["S3", "C2"])
        assert partial["game"] == zeckgame.check_strategy(n, 2, "S3,C2")["game"]


def test_pictures_show_and_save(tmp_path):
    for picture in zeckgame.draw(5, seats="AAB"), zeckgame.map(30, title="<&>"):
        assert picture._repr_svg_().startswith("<svg ")
        for name, magic in ("p.svg", b"<svg"), ("p.PDF", b"%PDF"), ("p.png", b"\x89PNG"):
            picture.save(tmp_path / name)
            assert (tmp_path / name).read_bytes().startswith(magic)


def test_a_picture_replaces_only_a_picture_of_ours(tmp_path):
    path = tmp_path / "p.svg"
    path.write_text("<svg>mine</svg>")
    with pytest.raises(ValueError, match="force"):
        zeckgame.draw(4).save(path)
    assert path.read_text() == "<svg>mine</svg>"

    zeckgame.draw(4).save(path, force=True)
    zeckgame.draw(5).save(path)
    assert path.read_text() == zeckgame.draw(5).svg


def test_a_probability_below_any_float_keeps_its_digits(tmp_path):
    # At each turn a coin decides whether the game ends, until the ones are used up.
    rules = tmp_path / "coin.toml"
    rules.write_text('terms = [1, 2]\nloses_value = true\nmoves = ["1 + 2 -> 2", "2 -> nothing"]\n')
    found = zeckgame.lengths(start="1^1100+2", rules=rules)["probability"]
    assert abs(found[-1] * 2**1100 - 1) < Decimal("1e-12")
    assert zeckgame.lengths(9)["probability"].dtype == np.float64


def test_the_program_can_start_itself():
    found = program("bench", "20", "--runs", "1", "--device", "cpu", "--threads", "2")
    assert found["solver"].tolist() == ["reference", "ranked", "frontier", "dense", "dense"]


@pytest.mark.parametrize(
    "part", ["", "._estimate", "._pictures", "._questions", "._strategy", "._table"]
)
def test_the_examples_in_docstrings(part):
    failed, tried = doctest.testmod(sys.modules["zeckgame" + part])
    assert tried and not failed


def test_prove_gives_the_programs_row(tmp_path):
    for seats, flags in [(None, []), ("ABC", ["--seats", "ABC"])]:
        found = zeckgame.prove(seats, game="quilt")
        expected = program("prove", "--game", "quilt", *flags).iloc[0]
        for name in ("status", "winner", "threshold", "proved_from", "depth", "positions"):
            assert found[name] == expected[name]
        assert found["exceptions"] == [int(n) for n in expected["exceptions"].split()]
        assert found["explanation"].startswith("Theorem.") and found["up_to"] is None
        assert "contradiction" in found["figure"].svg

        (tmp_path / "proof.json").write_text(found["certificate"])
        assert program("verify", tmp_path / "proof.json").iloc[0].equals(expected)


def test_a_family_gets_the_programs_lean_file(tmp_path):
    found = zeckgame.prove(start="1^n+8")
    program("prove", "--from", "1^n+8", "--lean", tmp_path / "proof.lean")
    assert (found["winner"], found["threshold"], found["exceptions"]) == (2, 6, [2, 5])
    assert found["lean"] == (tmp_path / "proof.lean").read_text(encoding="utf-8")


def test_an_open_question_has_no_theorem():
    found = zeckgame.prove("AABB", max_depth=6)
    assert (found["status"], found["depth"], found["positions"]) == ("open", 6, 20)
    assert found["winner"] is found["exceptions"] is found["figure"] is found["lean"] is None


def test_the_notebook_can_be_read_without_running_it():
    cells = json.loads((ROOT / "examples/conjecture.ipynb").read_bytes())["cells"]
    outputs = [cell["outputs"] for cell in cells if cell["cell_type"] == "code"]
    assert all(outputs)
    assert zeckgame.solve(60).fingerprint in str(outputs[0])
    assert "".join(outputs[1][0]["data"]["image/svg+xml"]) == zeckgame.draw(7, move_names=True).svg


def test_a_position_of_the_ordered_game_is_a_list():
    assert zeckgame.solve(18, game="ordered").winner == 2
    listed = zeckgame.moves([2, 1, 1], game="ordered")
    assert [move["result"] for move in listed] == ["(1,2,1)", "(2,2)"]

    table = zeckgame.Table(4, game="ordered")
    assert [move["outcome"] for move in table.moves([2, 1, 1])] == ["wins", "loses"]
    assert zeckgame.positions(4, game="ordered")["winner"].tolist() == [1, 1, 2, 1, 1, 1, 2]
    with pytest.raises(ValueError, match="positions are lists"):
        table.losing([[2, 1, 0]])


@pytest.mark.parametrize("by", ["depth", "pieces"])
def test_counts_only_gives_the_counts_of_the_labelled_layers(by):
    labelled = zeckgame.layers([30, 9, 60], by)
    counted = zeckgame.layers([30, 9, 60], by, counts_only=True)
    assert list(counted) == list(labelled) and set(counted.pop("losing")) == {None}
    assert all(counted[name].tolist() == labelled[name].tolist() for name in counted)
    assert type(counted["states"][0]) is int and labelled["states"].dtype == "int64"


def test_a_summary_of_layers_is_the_programs():
    found = zeckgame.layers(range(8, 12), summary=True, game="quilt")
    expected = program("layers", "8..11", "--summary", "--game", "quilt")
    assert list(found) == list(expected.columns)
    for name, values in found.items():
        assert values.tolist() == pytest.approx(expected[name].tolist())
    with pytest.raises(MemoryError, match="counts_only"):
        zeckgame.layers(5000)
