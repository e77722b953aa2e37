"""A server's Prometheus metrics."""

from prometheus_client.parser import text_string_to_metric_families

from tests.support.spaces import Bearer


def scrape(server):
    response = Bearer(server, server.admin_token).send("GET", "/metrics")
    assert response.status_code == 200, response.text
    return [sample for family in text_string_to_metric_families(response.text) for sample in family.samples]


def total(samples, name, /, **labels):
    return sum(each.value for each in samples if each.name == name and labels.items() <= each.labels.items())
