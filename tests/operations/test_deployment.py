"""What is in deploy/, checked with the tools that need no container engine."""

import json
import re

import pytest
import yaml

from tests.support.deployment import (
    CHART,
    EVERYTHING,
    IMAGE,
    ROOT,
    SECRETS,
    composed,
    copy_compose_files,
    environment_of,
    output,
    rendered,
    run,
    settings_from,
)
from tests.support.metrics import scrape
from tests.support.programs import docker_compose, helm, promtool
from tests.support.spaces import Bearer
from toolkeep import __version__
from toolkeep.core.limits import GIB, Limits
from toolkeep.documents.bounds import Bounds
from toolkeep.documents.workers import WORKERS
from toolkeep.oidc.options import OidcOptions

ALERTS = ROOT / "deploy/monitoring/alerts.yml"
RULES = yaml.safe_load(ALERTS.read_text())["groups"][0]["rules"]
PANELS = json.loads((ROOT / "deploy/monitoring/dashboard.json").read_text())["panels"]
QUERIES = [target["expr"] for panel in PANELS for target in panel["targets"]]


def test_the_chart_gives_the_service_what_it_was_told(monkeypatch, server):
    objects = rendered(EVERYTHING)
    deployment, job = objects["Deployment/toolkeep"], objects["Job/toolkeep-migrate"]
    environment = environment_of(deployment, objects)
    assert environment.items() >= SECRETS.items()
    settings = settings_from(environment, monkeypatch)
    assert (settings.blob_cache_bytes, settings.s3_prefix, settings.auto_migrate) == (2**30, "a: #b", False)
    assert environment_of(job, objects)["TOOLKEEP_DATABASE_URL"] == SECRETS["TOOLKEEP_DATABASE_URL"]
    assert "helm.sh/hook" in objects["Secret/toolkeep-migrate"]["metadata"]["annotations"]

    pod = deployment["spec"]["template"]
    (container,) = pod["spec"]["containers"]
    assert container["image"] == f"registry.example/toolkeep:{__version__}"
    assert pod["spec"]["terminationGracePeriodSeconds"] > settings.batch_timeout_seconds
    for probe in ("startupProbe", "livenessProbe", "readinessProbe"):
        assert server.http.get(container[probe]["httpGet"]["path"]).status_code == 200
    assert "replicas" not in deployment["spec"]
    assert objects["HorizontalPodAutoscaler/toolkeep"]["spec"]["scaleTargetRef"]["name"] == "toolkeep"

    service, selector = objects["Service/toolkeep"], objects["Service/toolkeep"]["spec"]["selector"]
    assert selector.items() <= pod["metadata"]["labels"].items()
    assert selector.items() <= service["metadata"]["labels"].items()
    assert not selector.items() <= job["spec"]["template"]["metadata"]["labels"].items()
    for name in ("PodDisruptionBudget/toolkeep", "ServiceMonitor/toolkeep"):
        assert objects[name]["spec"]["selector"]["matchLabels"] == selector


def test_the_charts_pod_has_room_for_every_parser_and_every_upload_at_its_limit():
    values, limits = yaml.safe_load((CHART / "values.yaml").read_text()), Limits()
    sizes = values["resources"]["requests"]["memory"], values["resources"]["limits"]["memory"], values["temporarySpace"]
    usual, most, disk = (int(size.removesuffix("Gi")) * GIB for size in sizes)
    assert most > usual + values["workers"] * WORKERS * Bounds().memory_bytes
    assert disk > values["workers"] * limits.max_requests * limits.max_upload_bytes + limits.max_archive_bytes


@pytest.mark.parametrize("has_job", [True, False])
def test_the_chart_with_a_secret_of_the_operators_own(has_job):
    objects = rendered(IMAGE | {"existingSecret": "mine", "migration": {"job": has_job}, "sandbox": {"enabled": False}})
    kinds = {"Deployment", "Service", "PodDisruptionBudget", *(["Job"] if has_job else [])}
    assert {each["kind"] for each in objects.values()} == kinds
    deployment = objects["Deployment/toolkeep"]["spec"]
    (container,) = deployment["template"]["spec"]["containers"]
    assert (deployment["replicas"], container["envFrom"]) == (2, [{"secretRef": {"name": "mine"}}])
    assert container["env"] == [{"name": "TOOLKEEP_AUTO_MIGRATE", "value": json.dumps(not has_job)}]


@pytest.mark.parametrize(
    ("values", "says"),
    [
        ({"existingSecret": "mine"}, "image.repository"),
        (IMAGE, "secrets.TOOLKEEP_DATABASE_URL"),
        (EVERYTHING | {"secrets": SECRETS | {"TOOLKEEP_METRICS_TOKEN": ""}}, "secrets.TOOLKEEP_METRICS_TOKEN"),
        (EVERYTHING | {"existingSecret": "mine"}, "not both"),
        (EVERYTHING | {"env": {"TOOLKEEP_SANDBOX_URL": "http://runner.example"}}, "sandbox.enabled=false"),
        (EVERYTHING | {"sandbox": {"runtimeClass": "kata"}}, "runtimeClass"),
        (EVERYTHING | {"replicaCount": 3}, "replicaCount"),
    ],
)
def test_the_chart_names_a_value_that_is_missing_or_wrong(values, says):
    ran = run(helm(), "template", "toolkeep", CHART, "--values=-", text=json.dumps(values))
    assert (ran.returncode, says in ran.stderr) == (1, True), ran.stderr


def test_the_compose_file_needs_its_secrets_and_publishes_one_port_on_loopback(tmp_path, monkeypatch):
    copy_compose_files(tmp_path)
    assert "run deploy/make-env" in run(docker_compose(), "config", cwd=tmp_path).stderr
    output(tmp_path / "deploy/make-env")
    services = composed(tmp_path)["services"]
    assert [port["host_ip"] for each in services.values() for port in each.get("ports", [])] == ["127.0.0.1"]
    settings = settings_from(services["toolkeep"]["environment"], monkeypatch)
    assert services["postgres"]["environment"]["POSTGRES_PASSWORD"] in settings.database_url.get_secret_value()


def test_the_chart_and_the_compose_file_pass_on_single_sign_on(tmp_path, monkeypatch):
    roles = {"groups": {"a b": "operator", "c": {"tenant": "acme", "scopes": ["audit"]}}}
    plain = {"TOOLKEEP_OIDC_ISSUER": "https://id.example", "TOOLKEEP_OIDC_CLIENT_ID": "console"}
    secret = {"TOOLKEEP_OIDC_CLIENT_SECRET": "s3cret"}
    objects = rendered(EVERYTHING | {"secrets": SECRETS | secret, "env": plain | {"TOOLKEEP_OIDC_ROLES": roles}})
    copy_compose_files(tmp_path)
    output(tmp_path / "deploy/make-env")
    with (tmp_path / ".env").open("a") as file:
        for name, value in (plain | secret | {"TOOLKEEP_OIDC_ROLES": json.dumps(roles)}).items():
            print(f"{name}='{value}'", file=file)
    of_compose = composed(tmp_path)["services"]["toolkeep"]["environment"]
    assert {f"TOOLKEEP_{name.upper()}" for name in OidcOptions.model_fields} <= of_compose.keys()
    for environment in (environment_of(objects["Deployment/toolkeep"], objects), of_compose):
        with monkeypatch.context() as patch:
            settings = settings_from(environment, patch)
        settings.check_oidc_is_complete()
        assert (json.loads(settings.oidc_roles), settings.oidc_client_secret.get_secret_value()) == (roles, "s3cret")


def test_the_alerts_the_dashboard_and_the_manual_name_what_the_service_reports(server, any_space):
    any_space().data("list_files")
    labels = {sample.name: {"job", "instance", *sample.labels} for sample in scrape(server)}
    for query in [*QUERIES, *(rule["expr"] for rule in RULES[1:])]:
        names = re.findall(r"toolkeep_\w+", query)
        assert set(names) <= set(labels), query
        used = re.findall(r"\w+", " ".join(re.findall(r"by \(([^)]*)", query))) + re.findall(r'(\w+)[=!][=~]?"', query)
        assert set(used) <= set.intersection(*(labels[name] for name in names)), query
    exposition = Bearer(server, server.admin_token).send("GET", "/metrics").text
    output(promtool(), "check", "metrics", text=exposition)
    reported = set(re.findall(r"# TYPE (toolkeep_\w+)", exposition))
    assert reported == set(re.findall(r"\| `(toolkeep_\w+)`", (ROOT / "docs/operations.md").read_text()))


def test_the_dashboards_queries_are_valid(tmp_path):
    rules = [{"record": f"q{n}", "expr": query.replace("$__rate_interval", "5m")} for n, query in enumerate(QUERIES)]
    (tmp_path / "rules").write_text(json.dumps({"groups": [{"name": "dashboard", "rules": rules}]}))
    output(promtool(), "check", "rules", tmp_path / "rules", ALERTS)


BUCKET = 'toolkeep_call_duration_seconds_bucket{tool="edit_file",le="%s"}'
HEALTHY = {
    'up{job="toolkeep"}': "1+0x30",
    'toolkeep_requests_total{status="200"}': "0+1000x30",
    'toolkeep_requests_total{status="503"}': "0+1x30",
    'toolkeep_storage_failures_total{store="s3"}': "0 0 5+0x28",
    'toolkeep_requests_shed_total{code="too_many_requests"}': "0+100x30",
    'toolkeep_calls_total{tool="grep",status="error",code="no_match"}': "0+100x30",
    'toolkeep_job_runs_total{name="purge",outcome="ok"}': "0+6x30",
    'toolkeep_job_runs_total{name="purge",outcome="failed"}': "0+1x30",
    **{BUCKET % bound: "0+100x30" for bound in ("1.0", "2.5", "+Inf")},
}
TROUBLES = {
    None: {},
    "ToolkeepDown": {'up{job="toolkeep"}': "0+0x30"},
    "ToolkeepRequestsFailing": {'toolkeep_requests_total{status="500"}': "0+20x30"},
    "ToolkeepStoreFailing": {'toolkeep_storage_failures_total{store="s3"}': "0+1x30"},
    "ToolkeepContentDamaged": {'toolkeep_storage_failures_total{store="damaged_blob"}': "0 0 1+0x28"},
    "ToolkeepOverloaded": {'toolkeep_requests_shed_total{code="overloaded"}': "0+1x30"},
    "ToolkeepCallsSlow": {BUCKET % "1.0": "0+90x30"},
    "ToolkeepToolCrashing": {'toolkeep_calls_total{tool="grep",status="error",code="tool_crashed"}': "0+0x25 1+0x4"},
    "ToolkeepJobFailing": {'toolkeep_job_runs_total{name="purge",outcome="ok"}': "9+0x30"},
}


def test_each_alert_fires_for_its_own_trouble_only(tmp_path):
    assert {rule["alert"] for rule in RULES} == set(filter(None, TROUBLES))
    firing = {"expr": 'count by (alertname) (ALERTS{alertstate="firing"})', "eval_time": "30m"}
    cases = [
        {
            "interval": "1m",
            "input_series": [{"series": name, "values": values} for name, values in (HEALTHY | series).items()],
            "promql_expr_test": [
                firing | {"exp_samples": [{"labels": f'{{alertname="{alert}"}}', "value": 1}] if alert else []}
            ],
        }
        for alert, series in TROUBLES.items()
    ]
    (tmp_path / "cases").write_text(json.dumps({"rule_files": [str(ALERTS)], "tests": cases}))
    output(promtool(), "test", "rules", tmp_path / "cases")
