"""The WSGI application, with the database connections that suit a web process."""

import os

from django.conf import settings
from django.core.wsgi import get_wsgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "recsite.settings")

# A pool must not cross the forks of a Celery worker, so only web processes have one.
_database = settings.DATABASES["default"]
if "postgresql" in _database["ENGINE"]:
    _database.setdefault("OPTIONS", {})["pool"] = {"min_size": 1, "max_size": settings.WEB_THREADS, "timeout": 10}
else:
    _database["CONN_MAX_AGE"] = None

application = get_wsgi_application()
