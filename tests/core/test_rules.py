import pytest

from toolkeep.core import rules
from toolkeep.core.errors import InvalidRequest
from toolkeep.core.policy import Policy
from toolkeep.tenants.policies import patched, to_store
from toolkeep.tools import builtin_registry


@pytest.mark.parametrize(
    ("rule", "covered", "free"),
    [
        ("*.pem", ["A.PEM", "d/a.Pem"], ["a.pe"]),
        ("Schlüssel/", ["SCHLÜSSEL/a"], ["schlussel/a"]),
        ("id_rsa[0-9]", ["ID_RSA1", "id_rsa[0-9]"], ["id_rsa"]),
        ("app/[id]/", ["app/[id]/page.tsx"], ["app/id/page.tsx"]),
        ("[!a-z]*", ["A", "1"], ["a"]),
        (r"a\*b", ["a*b"], ["axb"]),
        (r"secrets\*", ["secrets/a"], ["secrets2"]),
        (r"\!keep", ["!keep"], ["keep"]),
        (r"Smith\, John.pdf", ["Smith, John.pdf"], ["Smith"]),
        ("/workspace/keys", ["keys/a", "workspace/keys/a"], ["d/keys/a"]),
        ("workspace/keys", ["workspace/keys/a"], ["keys/a"]),
        (r"C\$", ["c$"], ["c"]),
        ("./~/a", ["~/a"], ["a"]),
        ("My Documents/", ["My Documents/a"], ["My", "Documents/a"]),
        ("Report *.pdf", ["Report 1.pdf"], ["a.pdf"]),
        ("{my keys,b}/{x/,}y", ["my keys/y", "b/x/y"], ["my/y"]),
        (".env ", [".env", ".env "], ["env"]),
    ],
)
def test_a_good_rule_is_saved_and_covers_its_paths(rule, covered, free):
    assert to_store(Policy(deny_paths=[rule]), builtin_registry()) == {"deny_paths": [rule]}
    assert list(filter(rules.covering((rule,)), covered + free)) == covered


@pytest.mark.parametrize(
    ("rule", "advice", "covered"),
    [
        *(
            (rule, '"*.pem", "*.key"', ["a.pem", "d/a.key"])
            for rule in ("*.pem, *.key", "*.pem,*.key", "*.pem *.key", "*.pem;*.key", "*.pem\n*.key", "*.pem|*.key")
        ),
        ('["*.pem", "*.key"]', '"*.pem", "*.key"', ["a.pem", "a.key"]),
        (".env secrets/", '".env", "secrets/"', [".env", "d/secrets/a", ".env secrets/a"]),
        ("a, b, /", '"a", "b"', ["a", "b", "a, b, /c"]),
        ("{secrets/,/keys}", '"secrets/", "/keys"', ["secrets/a", "keys/a"]),
        ("*.{pem, key}", '"*.{pem,key}"', ["a.pem", "a.key", "a. key"]),
        ("*.{ pem ,key }", '"*.{pem,key}"', ["a.pem", "a.key"]),
        ("*.(pem|key)", '"*.{pem,key}"', ["a.key", "a.(pem|key)"]),
        ("*.{pem}", '"*.pem"', ["a.pem", "a.{pem}"]),
        ("'*.pem'", '"*.pem"', ["a.pem"]),
        ("!keep", r"\!", ["!keep"]),
        ("keys/!(public)", r"\!", ["keys/!(public)"]),
        ("{*.pem,!keep.pem}", r"\!", ["a.pem"]),
        ("^keys/.*$", "is a glob", ["^keys/.a$"]),
        ("~/.ssh", '".ssh"', ["~/.ssh/id"]),
    ],
)
def test_a_mistaken_rule_is_refused_unless_it_is_stored_already(rule, advice, covered):
    for fields in ({"deny_paths": [rule]}, {"read_only_paths": [rule]}, {"approval": [{"paths": [rule]}]}):
        stored = Policy.model_validate(fields)
        with pytest.raises(InvalidRequest) as caught:
            to_store(stored, builtin_registry())
        assert advice in caught.value.message
        assert to_store(patched(fields, {"read_only": True}), builtin_registry(), stored).items() >= fields.items()
    assert list(filter(rules.covering((rule,)), [*covered, "keep", "other.txt"])) == covered
