"""Running a `socketserver` server for the length of a `with` block."""

import threading


class ServesOnAThread:
    """Put it before the server's class among the bases, since that class has a `with` of its own."""

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()
