"""A server's Prometheus metrics."""

from prometheus_client.parser import text_string_to_metric_families

from tests.support.spaces import Bearer
from tests.support.waiting import eventually


def scrape(server):
    response = Bearer(server, server.admin_token).send("GET", "/metrics")
    assert response.status_code == 200, response.text
    return [sample for family in text_string_to_metric_families(response.text) for sample in family.samples]


def total(samples, name, /, **labels):
    return sum(each.value for each in samples if each.name == name and labels.items() <= each.labels.items())


def job_runs(server, name, outcome):
    return total(scrape(server), "toolkeep_job_runs_total", name=name, outcome=outcome)


def after_more_runs(server, name, outcome, more=2):
    """Waits until the job has ended that way `more` times, so that one whole run began after this call."""
    before = job_runs(server, name, outcome)
    eventually(lambda: job_runs(server, name, outcome) >= before + more)
