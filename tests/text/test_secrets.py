import pytest

from toolkeep.text.secrets import mask_json, mask_text

FILLER = "Zq7" * 16


@pytest.mark.parametrize(
    ("before", "secret", "after"),
    [
        *(("use ", prefix + FILLER, ".") for prefix in ("tk_", "tka_", "ghp_", "sk-ant-", "sk_live_", "xoxb-")),
        ("id=", "AKIA" + "Q" * 16, ""),
        ("", "AIza" + FILLER[:35], ""),
        ("", f"eyJ{FILLER}.eyJ{FILLER}.{FILLER}", ""),
        ("postgres://app:", "hunter2", "@db/main"),
        ("Authorization: Bearer ", FILLER, ""),
        ('{"api_key": "', "correct-horse", '"}'),
        ("export DB_PASSWORD=", "correct-horse", "\nnext"),
        ("aws_secret_access_key = ", FILLER, "\r\n"),
        ('{"content": "one\\n', "ghp_" + FILLER, ""),
        ("-----BEGIN RSA PRIVATE KEY-----\n", f"{FILLER}\n{FILLER}", "\n-----END RSA PRIVATE KEY-----"),
    ],
)
def test_a_secret_is_masked_and_the_layout_kept(before, secret, after):
    masked = mask_text(before + secret + after)
    hidden = masked.removeprefix(before).removesuffix(after)
    assert hidden.replace("[REDACTED]", "").strip("*\n") == ""
    assert [len(line) for line in hidden.split("\n")] == [len(line) for line in secret.split("\n")]


@pytest.mark.parametrize(
    "text",
    [
        "token = next_token(stream)",
        "password = settings.password",
        "API_KEY=${API_KEY}",
        "hf_transformers_integration_test.py",
        "npm_install_dependencies_script.sh",
        "sk-learn-tutorial-for-beginners.md",
        "1\t" + "9f86d081884c7d65" * 4,
        "task-management-system-for-large-teams",
        "https://example.com:8080/a@b",
        "commit 3f786850e387550fdab836ed7e6dc881de23001b",
    ],
)
def test_ordinary_text_is_left_alone(text):
    assert mask_text(text) == text


def test_json_is_masked_at_any_depth_and_by_field_name():
    assert mask_json({"a": [{"db_password": "short"}], "n": 1}) == {"a": [{"db_password": "*****"}], "n": 1}
    assert FILLER not in str(mask_json({"a": [["x", f"sk-{FILLER}"]], f"ghp_{FILLER}": 1}))
