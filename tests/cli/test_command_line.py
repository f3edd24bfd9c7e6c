import csv
import gzip
import io
import json
import subprocess
import sys
from pathlib import Path

import jiwer
import pytest

from refevals import Calibration, Report
from refevals.cli.main import main
from tests.support.data import DATA, needs_data, published_wmt
from tests.support.embedding_server import cosine


def test_the_demo_makes_no_connection(langsmith_server, monkeypatch):
    monkeypatch.setenv("LANGSMITH_TRACING", "true")
    demo = subprocess.run([sys.executable, "-m", "refevals", "demo"], capture_output=True)
    assert (demo.returncode, demo.stderr) == (0, b"")
    assert b"exact_match passes 3 rows. contains_match passes 6" in demo.stdout
    assert langsmith_server.connections == 0


def test_weights_options_and_formats(run):
    Path("a.csv").write_text("output,reference\nThe Cat,the cat\n")
    line = "score a.csv --metrics exact_match,rouge_l:3 --option exact_match.normalize=none"
    code, out, err = run(f"{line} --format json")
    assert (code, err, json.loads(out)["weighted_average"]) == (0, "", 0.75)
    assert next(csv.DictReader(io.StringIO(run(f"{line} --format csv")[1])))["rouge_l"] == "1.0"
    assert run(f"{line} --format html")[1].startswith("<!doctype html>")
    assert "0.7500" in run(line)[1]
    assert run(f"{line} --out a.json") == (0, "", "")
    assert Report.load("a.json").weighted_average == 0.75


@pytest.mark.parametrize(
    ("line", "code", "message"),
    [
        ("score old.csv --fail-under exact_match=0.9", 0, ""),
        ("score old.csv --fail-under exact_match=0.91", 1, "0.9, under the limit of 0.91"),
        ("score new.csv --fail-under 0.5", 1, "weighted_average is 0.1"),
        ("score old.csv --metrics word_error_rate --fail-over word_error_rate=0", 1, "over"),
        (
            "score old.csv --metrics word_error_rate --fail-under word_error_rate=1",
            2,
            "--fail-over",
        ),
        ("score old.csv --fail-under bleu=0.5", 2, "not among the metrics"),
        ("score old.csv --fail-under rouge_l=nan", 2, "must be a number"),
        ("score old.csv --metrics blue", 2, "no metric 'blue'"),
        ("score old.csv --metrics bleu:0", 2, "All weights are 0"),
        ("score old.csv --metrics bleu --option bleu.max_ordr=2", 2, "Did you mean 'max_order'"),
        ("score old.csv --out old.csv", 2, "would overwrite"),
        ("score absent.csv", 2, "absent.csv"),
        ("score old.csv --outputs new.csv --references old.csv", 2, "Give either FILE"),
        ("score old.csv --kaldi", 2, "needs --references"),
        ("score old.csv --metrics bleu --metrics bleu", 2, "twice"),
        ("score old.csv --option rouge_l.read=raw --option rouge_l.read=final", 2, "twice"),
        ("score", 2, "Give either FILE"),
        ("compare old.csv new.csv", 0, ""),
        ("compare old.csv new.csv --fail-on-regression", 1, "exact_match got worse by 0.8"),
        ("compare new.csv old.csv --fail-on-regression --max-drop 0", 0, ""),
        ("compare old.csv new.csv --max-drop rouge_l=0.8", 0, ""),
        ("compare old.csv new.csv --max-drop rouge_l=0", 1, "more than the 0 allowed"),
    ],
)
def test_exit_codes(run, line, code, message):
    outcome = run(line)
    assert outcome[0] == code
    assert message in outcome[2]
    assert bool(message) == bool(outcome[2])


def test_row_errors_have_their_own_code_and_line(run):
    Path("a.csv").write_text("output,reference\na,a\nb,\n")
    code, out, err = run("score a.csv --format json --fail-under exact_match=1")
    assert (code, json.loads(out)["scores"]["exact_match"]) == (3, 1)
    assert "Line 3: The reference is missing" in err


def test_the_columns_are_always_announced_beside_the_result(capsys):
    assert main(["score", "old.csv", "--format", "json"]) == 0
    out, err = capsys.readouterr()
    assert json.loads(out)["sample_count"] == 10
    assert err == "refevals: old.csv: Read 10 rows: output 'output'; reference 'reference'.\n"


def test_saved_reports_compare_as_their_data(run):
    options = "--metrics bleu,chrf:2 --option bleu.max_order=2"
    for name in "old", "new":
        run(f"score {name}.csv {options} --out {name}.json")
    expected = run(f"compare old.csv new.csv {options} --format json")
    assert json.loads(expected[1])["bleu"]["losses"] == 9
    assert run("compare old.json new.json --format json") == expected
    assert run("compare old.json new.csv --format json") == expected
    assert run("score new.json --fail-under chrf=0.5")[0] == 1


def test_dotenv_supplies_a_key_and_an_address(embedding_server):
    Path(".env").write_text(f"OPENAI_API_KEY=from-file\nOPENAI_BASE_URL={embedding_server.url}\n")
    line = "-m refevals score old.csv --metrics embedding_similarity --format json"
    out = subprocess.run([sys.executable, *line.split()], capture_output=True, check=True).stdout
    expected = (9 + cosine("no", "yes")) / 10
    assert json.loads(out)["scores"] == {"embedding_similarity": pytest.approx(expected)}
    assert embedding_server.requests[0].headers["authorization"] == "Bearer from-file"


@needs_data
def test_line_aligned_files_give_the_published_bleu(run):
    folder = DATA / "wmt22" / "en-zh"
    line = "score --metrics bleu --option bleu.tokenizer=zh --format json --outputs"
    _, out, _ = run(line, folder / "hyp.DLUT.zh", "--references", *sorted(folder.glob("ref.*")))
    expected = published_wmt()["en-zh", "DLUT", "bleu-all"]
    assert json.loads(out)["corpus_scores"]["bleu"] == pytest.approx(expected, abs=1e-6)


def test_calibrate(run):
    rows = (f"q{n},it is {n % 2 and n},{n},{'yes' if n % 2 else 'No'}\n" for n in range(11, 51))
    Path("a.csv").write_text("question,output,reference,OK\n" + "".join(rows))
    code, out, _ = run("calibrate a.csv --label-key ok --out judge.json")
    assert (code, "100.0%" in out, Calibration.load("judge.json").sample_count) == (0, True, 40)
    code, _, err = run("calibrate a.csv --label-key question")
    assert (code, "Line 2 has the label 'q11'" in err) == (2, True)


def test_repeated_metrics_add_up(run):
    out = run("score old.csv --metrics bleu --metrics chrf:2,rouge_1 --format json")[1]
    assert list(json.loads(out)["scores"]) == ["bleu", "chrf", "rouge_1"]


@pytest.mark.parametrize("flag", ["--outputs", "--output-key", "--out", "--id-key", "--sheet"])
def test_a_second_value_is_not_dropped_in_silence(flag, capsys):
    with pytest.raises(SystemExit, match="2"):
        main(["score", flag, "a", flag, "b"])
    assert f"{flag}: give it only once" in capsys.readouterr().err


def test_separate_files_are_joined_and_missing_outputs_count_against_the_system(run):
    Path("r.jsonl").write_text("".join(f'{{"id": {n}, "answer": "a{n}"}}\n' for n in range(4)))
    Path("o.jsonl").write_text("".join(f'{{"id": {n}, "answer": "a{n}"}}\n' for n in (3, 9, 1, 0)))
    code, out, err = run("score --outputs o.jsonl --references r.jsonl --format json")
    assert (code, json.loads(out)["scores"]["exact_match"]) == (3, 0.75)
    assert "o.jsonl: Id '9': The reference is missing" in err


def test_kaldi_files_give_jiwers_word_error_rate(run):
    Path("text").write_text("u1 the cat sat\nu2 on the mat\nu3 hello\n")
    Path("hyp").write_text("u3\nu2 on a mat today\nu1 the cat sat\n")
    out = run("score hyp --references text --kaldi --metrics word_error_rate --format json")[1]
    expected = jiwer.wer(
        ["the cat sat", "on the mat", "hello"], ["the cat sat", "on a mat today", ""]
    )
    assert json.loads(out)["corpus_scores"]["word_error_rate"] == pytest.approx(expected)


def test_a_compressed_report_is_still_a_report(run):
    run("score old.csv --metrics chrf --out a.json")
    Path("a.json.gz").write_bytes(gzip.compress(Path("a.json").read_bytes()))
    assert run("score a.json.gz --format json")[1] == Path("a.json").read_text()
