"""The package gives the program's rows and refusals. The page's tests send it the same requests."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
import zeckgame

REQUESTS = json.loads((Path(__file__).parents[2] / "tests/data/requests.json").read_bytes())
MACHINE = {"device": "cpu", "memory": "64M", "threads": 1}


def by_program(request, folder):
    settings = {**request["words"], **request.get("ask", {}), **MACHINE, "format": "json"}
    if "rules" in settings:
        (folder / "rules.toml").write_text(settings["rules"])
        settings["rules"] = folder / "rules.toml"

    words = [request["command"], *([settings.pop("n")] if "n" in settings else [])]
    for name, value in settings.items():
        flag = "--" + name.replace("_", "-")
        words.append(flag if value is True else f"{flag}={value}")
    program = Path(sys.executable).with_name("zeckgame")
    return subprocess.run([program, *words], capture_output=True, text=True, check=False)


def by_package(request, folder):
    keywords = {**request["words"], **request.get("ask", {}), **MACHINE}
    if "rules" in keywords:
        keywords["rules"] = folder / "rules.toml"
    if "from" in keywords:
        keywords["start"] = keywords.pop("from")

    n = keywords.pop("n", None)
    if n is not None:
        runs = [[int(end) for end in run.split("..")] for run in n.split(",")]
        n = [one for run in runs for one in range(run[0], run[-1] + 1)]
    is_of_teams = request["command"] == "solve" and "seats" in keywords
    found = getattr(zeckgame, "teams" if is_of_teams else request["command"])(n, **keywords)
    if isinstance(found, zeckgame.Solution):
        return [vars(found)]
    columns = [values.tolist() for values in found.values()]
    return [dict(zip(found, row, strict=True)) for row in zip(*columns, strict=True)]


def texts(rows):
    """The time of an estimate is measured, and JSON alone spells its positions."""
    left_out = ("seconds", "states_exact")
    return [[(name, str(row[name])) for name in row if name not in left_out] for row in rows]


def letters(message):
    return re.sub(r"[^a-z0-9]", "", message.lower())


@pytest.mark.parametrize("request_", REQUESTS, ids=json.dumps)
def test_a_request_has_one_outcome(request_, tmp_path):
    ran = by_program(request_, tmp_path)
    assert ran.returncode == (2 if "refused" in request_ else 0), ran.stderr
    if ran.returncode == 0:
        assert texts(by_package(request_, tmp_path)) == texts(json.loads(ran.stdout))
        return

    with pytest.raises(ValueError) as refusal:
        by_package(request_, tmp_path)
    assert letters(str(refusal.value)) == letters(ran.stderr.split("error: ")[-1])
