"""Gives the server a token, even if the user's own configuration has turned that off."""

import os
import secrets
from pathlib import Path

from jupyter_server.auth import IdentityProvider
from traitlets.config import get_config

token = os.environ.get("JUPYTER_TOKEN", "")
if not token and (path := os.environ.get("JUPYTER_TOKEN_FILE")):
    token = Path(path).read_text()
if not token:
    token = secrets.token_hex(24)
    # Jupyter prints only a token that it takes for generated.
    IdentityProvider.token_generated = True
get_config().IdentityProvider.token = token
