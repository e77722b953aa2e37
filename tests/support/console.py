"""The console over plain HTTP: pages as trees, and forms sent as a browser would send them."""

import httpx
from lxml import html

from toolkeep.console.rendering import link


class Page:
    def __init__(self, http, response):
        self.http, self.response, self.status = http, response, response.status_code
        self.tree = html.document_fromstring(response.text)

    @property
    def text(self):
        return " ".join(self.tree.text_content().split())

    def of_class(self, name):
        return [each.text_content().strip() for each in self.tree.find_class(name)]

    def address(self, text):
        return next(each.get("href") for each in self.tree.iter("a") if text in each.text_content())

    def follow(self, text):
        return Page(self.http, self.http.get(self.address(text)))

    def error_beside(self, name):
        return "".join(self.tree.xpath("//*[@id=$id]/*[@role='alert']/text()", id=f"field-{name}-about"))

    def form(self, button):
        """Its address, and what it would send."""
        pressed = next(each for each in self.tree.iter("button") if each.text_content().strip() == button)
        form, values = next(pressed.iterancestors("form")), {}
        for name, value in [*form.form_values(), (pressed.get("name"), pressed.get("value"))]:
            if name:
                values.setdefault(name, []).append(value.removeprefix("\n").replace("\n", "\r\n"))
        return form.get("action") or self.response.url.path, values

    def submit(self, button, typed=None, **options):
        address, values = self.form(button)
        return Page(self.http, self.http.post(address, data=values | (typed or {}), **options))

    def filter(self, **typed):
        return self.ask("Filter", **typed)

    def ask(self, button, **typed):
        """Sends a form that uses GET."""
        address, values = self.form(button)
        return Page(self.http, self.http.get(address, params=values | typed))


class Console:
    def __init__(self, server, token=None):
        # Without a certificate store to load, a client is cheap to make. The server speaks plain HTTP.
        self.http = httpx.Client(base_url=server.url, timeout=120, trust_env=False, follow_redirects=True, verify=False)
        if token:
            self.home = self.get("").submit("Sign in", {"token": token})
            assert "Signed in" in self.home.text, self.home.text

    def get(self, page, /, **parameters):
        return Page(self.http, self.http.get(link(page, **parameters)))

    def post(self, page, data=None, /, **parameters):
        """With a valid proof, whether or not any page offers the form."""
        proof = self.home.form("Sign out")[1]
        return Page(self.http, self.http.post(link(page, **parameters), data=proof | (data or {})))
