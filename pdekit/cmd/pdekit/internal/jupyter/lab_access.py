"""Keeps the server on loopback and behind a token or password, unless its command line says otherwise.

A setting cannot do that: Jupyter lets an old NotebookApp.ip or .token in the user's files override ours.
"""

import secrets

from jupyter_server.serverapp import ServerApp

configure = ServerApp.init_configurables


def configure_safely(app: ServerApp) -> None:
    """Configure the app, which by now has read every file, and undo what they have opened up."""
    given = {name for section in app.cli_config.values() if isinstance(section, dict) for name in section}
    if "ip" not in given:
        app.ip = "127.0.0.1"
    configure(app)
    provider = app.identity_provider
    if not provider.auth_enabled and "token" not in given:
        provider.token = secrets.token_hex(24)
        provider.token_generated = True  # Jupyter prints no other.


ServerApp.init_configurables = configure_safely
