import random
from concurrent.futures import ThreadPoolExecutor

import pytest

from toolkeep.text.prefilter import Prefilter
from toolkeep.text.secrets import cover, mask_json, mask_text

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


SETTINGS = [
    "Server=db;Password=§;",
    "Server=db;User Id=sa;Pwd=§",
    'url = "Data Source=db; Password=§; Pooling=true"',
    "Password=§;Server=db",
    "AccountName=a;AccountKey=§;EndpointSuffix=x",
    "host=db password=§ dbname=app",
    "jdbc:mysql://db/app?user=a&password=§&ssl=true",
    "GET /login?password=§ HTTP/1.1",
    '<a href="/x?a=1&amp;access_token=§">',
    "redis://:§@cache:6379",
    "<password>§</password>",
    '<wsse:Password Type="text">§</wsse:Password>',
    "<dbPassword>\n  §\n</dbPassword>",
    "<Password><![CDATA[§]]></Password>",
    '<add key="DbPassword" value="§"/>',
    '<user name="a" password="§"/>',
    '<property name="db.password">§</property>',
    "<name>db.password</name>\n<value>§</value>",
    "<pass>§</pass>",
    "/login?pass=§&user=a",
    "Server=db;Pass=§;Port=1",
    "app:§@tcp(db:3306)/main",
    "jdbc:oracle:thin:app/§@db:1521:main",
    "+  password: §",
    "+- name: DB_PASSWORD\n+  value: §",
    "<key>Password</key>\n<string>§</string>",
    "DB_PASSWORD=§ # rotated in May",
    "DB_PASS=§",
    "password = § ; the old one",
    "password=§",
    "spring.datasource.password=§",
    "db:\n  password: §  # staging",
    "db:\n  password: §\n  host: db",
    "db:\n  password:\n    §\n  host: db",
    'db:\n  password:\n    "§"  # staging',
    "db:\n  password: |\n    §\nhost: db",
    "- name: DB_PASSWORD\n  value: §",
    "  - POSTGRES_PASSWORD=§",
    '{"name": "DB_PASSWORD", "value": "§"}',
    '{"password":"§","a":1}',
    '{"body": "{\\"password\\": \\"§\\"}"}',
    '{"content": "A=1\\nDB_PASSWORD=§\\nB=2"}',
    "'password' => '§',",
    'password := "§" // test',
    'password: str = "§"',
    'config["password"] = "§"',
    "tool --password=§ --verbose",
    "java -Ddb.password=§ -jar a.jar",
    'tool --password "§"',
    "mysql -u root -p§ app",
    "curl -u admin:§ localhost",
    "machine db login app password §",
    "create user app identified by '§';",
    "CREATE USER app WITH PASSWORD '§';",
]
RANDOM = "Zq8vXk2mN7pLr4Ts9wYb"


def assert_masked(template, secret):
    for ending in ("\n", "\r\n", "\r"):
        for text in (template, f"a\n{template}\nb\n"):
            text = text.replace("\n", ending)
            assert mask_text(text.replace("§", secret)) == text.replace("§", cover(len(secret.encode())).decode())


@pytest.mark.parametrize("template", SETTINGS)
@pytest.mark.parametrize("secret", [RANDOM, "hunter2go", "P4ss!w0rd$x", "correcthorse", "geheim-ü-2024"])
def test_a_password_is_masked_wherever_settings_are_written(template, secret):
    assert_masked(template, secret)


@pytest.mark.parametrize("template", [template for template in SETTINGS if not template.startswith("+")])
def test_a_password_is_masked_among_numbered_rows(template):
    lines = template.replace("§", "correcthorse").split("\n")
    assert "horse" not in mask_text("\n".join(f"{number}\t{line}" for number, line in enumerate(lines, 9)))


@pytest.mark.parametrize(
    "template",
    [
        "tool --password § -v",
        "tool --api-key §",
        '["tool", "--token", "§"]',
        "ENV DB_PASSWORD §",
        "define('DB_PASSWORD', '§');",
        "login failed, password: § (user 7)",
        "{user: app, password: §}",
        "    api_key = §  // mine",
        "token: § # ci",
        "blob?sv=1&sig=§",
        "maps?q=a&key=§",
        "next=%2Flogin%3Fpassword%3D§%26user%3Da",
        "+<password>\n+  §\n+</password>",
    ],
)
def test_a_random_value_is_masked_where_a_word_would_not_be(template):
    assert_masked(template, RANDOM)


@pytest.mark.parametrize(
    "template",
    [
        'password = "§"',
        "DB_PASSWORD='§'",
        '{"secret": "§"}',
        "a=1;Password=§;b=2",
        "<password>§</password>",
        "password: §",
    ],
)
def test_a_password_may_have_spaces(template):
    assert_masked(template, "correct horse battery 9")


@pytest.mark.parametrize(
    ("template", "secret"),
    [
        ('password = "§"', r"it's \"9\" #1"),
        ("Driver=x;PWD=§;A=1", "{a;b=c9}"),
        ("postgres://app:§@db/main", "p@ss@w0rd"),
        ("DB_PASSWORD=§", "a(9x;Z#k)q7'b"),
        ("password: §", "12345678"),
        ("password: §", "password123"),
        ("password: §", "MyPassword123"),
        ("password = §", "super_secret_2024"),
        ("api_key: §", "SG.x8Kq2mZ7pL.r4Ts9wYb"),
        ("token = §", "550e8400-e29b-41d4-a716-446655440000"),
    ],
)
def test_a_password_may_have_punctuation(template, secret):
    assert_masked(template, secret)


@pytest.mark.parametrize(
    "code",
    [
        "connect(user=user, password=password)",
        "connect(password=db_password, token=self.token)",
        "    password=hashed_password,",
        "    password = candidate",
        "def login(user, password=None):",
        "def login(password: str, token: Optional[str] = None):",
        "  password: string;",
        "    password: SecretStr",
        "  secret: Uint8Array;",
        "    password: The password of the user.",
        "password = getpass.getpass()",
        "password = request.form['password']",
        'PASSWORD=os.environ["DB_PASSWORD"]',
        'password = input("Password: ") or read("fallback")',
        'print("password: " + password + "!")',
        'if password == "" or token == "identifier":',
        "token = tokens[index + 1]",
        "token = sha256(data).hexdigest()  # one-way",
        "var a=1;password=form.password;b=2",
        "const token = await getToken();",
        'fields = ["password", "first_name"]',
        'url = f"/login?password={password}&token={token}"',
        'dsn = f"postgres://{user}:{password}@db"',
        "Server=db;Password=${DB_PASSWORD};",
        "password: ${{ secrets.DB_PASSWORD }}",
        'password: "{{ vault_password }}"',
        "<password>${env.PASSWORD}</password>",
        '<input type="password" name="password"><b>Sign in</b>',
        "List<Token> tokens = new ArrayList<Token>();",
        '{"password": "Enter your password"}',
        "usage: tool --password PASSWORD --token=TOKEN",
        "Use --password to set it.",
        "docker run -u 1000:1000 image",
        "PWD=/home/app",
        'API_KEY = "OPENAI_API_KEY"',
        "headers = {'token': imdsv2_session_token}",
        "def sign(private_key: Ed25519PrivateKey, data):",
        "max_token = 4096",
        '<string name="password">Password</string>',
        '<label for="password">Passphrase</label>',
        "/settings?key=notification_preferences_v2",
        "token = token[2:-1]",
        "signing_key = key[:16]",
        'user_pass = "%s:%s" % pair',
        '{"input_token": "next_token"}',
        'token = r"[a-z0-9_]+"',
        "Loads the library identified by 'name'.",
        "The login and password fields are required.",
    ],
)
def test_ordinary_code_is_left_alone(code):
    assert mask_text(code) == code


def test_masking_keeps_the_layout_of_any_text():
    parts = [*"\n\r\t \"'\\;&=:<>/{}é語", "password", "token", "Pwd=", "--", "value", RANDOM, "://", "@", "</", "sk-"]
    chance = random.Random(1)
    for _ in range(5000):
        text = "".join(chance.choices(parts, k=25))
        assert list(map(len, mask_text(text).encode().splitlines())) == list(map(len, text.encode().splitlines()))


def test_the_quick_pass_never_changes_what_is_masked_on_any_thread(monkeypatch):
    chance, texts = random.Random(3), []
    noise = [*"\v\f\r\n\t \"'=:é\0ſK", "\\n", FILLER, FILLER + "Ab1+" * 4, "ghp_", "x" * 70_000]
    for _ in range(2000):
        text = chance.choice(SETTINGS).replace("§", RANDOM)
        for _ in range(chance.randint(0, 4)):
            at = chance.randint(0, len(text))
            text = (
                text[:at] + chance.choices(noise, [20] * (len(noise) - 1) + [1])[0] + text[at + chance.randint(0, 3) :]
            )
        texts.append(text)
    with ThreadPoolExecutor(4) as threads:
        masked = list(threads.map(mask_text, texts))
    assert 200 < sum(map(str.__eq__, masked, texts)) < 1800
    monkeypatch.setattr(Prefilter, "finds_any", lambda *_: True)
    assert masked == list(map(mask_text, texts))


def test_json_is_masked_at_any_depth_and_by_field_name():
    assert mask_json({"a": [{"db_password": "short"}], "n": 1}) == {"a": [{"db_password": "*****"}], "n": 1}
    assert FILLER not in str(mask_json({"a": [["x", f"sk-{FILLER}"]], f"ghp_{FILLER}": 1}))


@pytest.mark.parametrize(
    "shaped",
    [
        lambda secret: {"argv": ["tool", "--password", secret, "-v"]},
        lambda secret: {"env": [{"name": "DB_PASSWORD", "value": secret}, {"name": "HOST", "value": "db"}]},
        lambda secret: {"headers": {"Authorization": [secret], "Accept": ["text/plain"]}},
    ],
)
def test_json_is_masked_where_a_name_stands_beside_its_value(shaped):
    assert mask_json(shaped("hunter2")) == shaped("*******")
