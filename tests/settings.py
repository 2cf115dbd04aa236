"""The site's settings, with a throwaway data folder and a quick password hash."""

import atexit
import os
import shutil
import tempfile

_folder = os.environ["DATA_DIR"] = tempfile.mkdtemp(prefix="softfocus-test-")
atexit.register(shutil.rmtree, _folder, ignore_errors=True)

from tests.support.quick_hash import *  # noqa: E402, F403

WHITENOISE_AUTOREFRESH = True
