"""TruthLock on a loopback port, in this process, with a worker for one organization."""

import threading
from contextlib import contextmanager

from django.core.servers.basehttp import ThreadedWSGIServer, WSGIRequestHandler
from django.core.wsgi import get_wsgi_application
from django.db import connection

from orgs.jobs import notifications


class _Quiet(WSGIRequestHandler):
    disable_nagle_algorithm = True

    def log_message(self, *args):
        pass


@contextmanager
def serving():
    """Yield the server's address."""
    with ThreadedWSGIServer(("127.0.0.1", 0), _Quiet) as server:
        server.set_app(get_wsgi_application())
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


@contextmanager
def working(tenant, kinds=("verify", "refresh")):
    """Run the organization's jobs of these kinds as they come, or of every kind if none is given."""
    done = threading.Event()

    def work():
        notifications.wait_for(lambda: tenant.work(*kinds), lambda _: done.is_set(), 3600, notifications.NEW_WORK)
        connection.close()

    worker = threading.Thread(target=work, daemon=True)
    worker.start()
    try:
        yield
    finally:
        done.set()
        notifications.notify(notifications.NEW_WORK)
        worker.join()
