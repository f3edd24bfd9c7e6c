"""No report keeps an attribute whose name says that it is a secret."""

import pytest

from refevals import MetricSuite, exact_match
from refevals.cli.main import main

KEY = "hunter2hunter2"


def report_with(**attributes):
    return MetricSuite([exact_match]).evaluate(["a"], ["a"], attributes=attributes)


@pytest.mark.parametrize(
    "name",
    [
        *("api_key", "API Key", "apiKey", "x-api-key", "OPENAI_API_KEY", "config.api_key"),
        *("password", "secret", "client_secret", "token", "access_token", "refreshToken"),
        *("Authorization", "private_key", "aws_secret_access_key"),
    ],
)
def test_a_secret_is_left_out_and_that_is_said(name, caplog):
    report = report_with(**{name: [KEY], "topic": ["maps"]})
    assert report.rows[0].attributes == {"topic": "maps"}
    assert repr(name) in caplog.text
    assert KEY not in caplog.text


def test_other_names_stay():
    names = "total_tokens", "llm_tokens", "token_count", "key", "answer_key", "author", "secretary"
    assert tuple(report_with(**{name: [3] for name in names}).rows[0].attributes) == names


def test_a_secret_inside_an_attribute_is_left_out(caplog):
    report = report_with(config=[{"model": "m", "headers": [{"api_key": KEY}]}])
    assert report.rows[0].attributes == {"config": {"model": "m", "headers": [{}]}}
    assert "'config.headers.api_key'" in caplog.text


def test_a_files_column_is_left_out(tmp_path, capsys):
    (data := tmp_path / "a.csv").write_text(f"output,reference,api_key\na,a,{KEY}\n")
    assert main(["score", str(data), "--out", str(saved := tmp_path / "report.json")]) == 0
    assert KEY not in saved.read_text()
    assert "left out" in capsys.readouterr().err
