"""The site's settings, with a throwaway data folder and a quick password hash."""

import atexit
import os
import shutil
import tempfile

_folder = os.environ["DATA_DIR"] = tempfile.mkdtemp(prefix="softfocus-test-")
atexit.register(shutil.rmtree, _folder, ignore_errors=True)

from recsite.settings import *  # noqa: E402, F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
WHITENOISE_AUTOREFRESH = True
