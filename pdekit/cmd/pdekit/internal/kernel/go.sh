#!/bin/sh
# The go command as the kernel sees it.
case "$*" in
"get" | "get -t")
	# GoNB runs this before every cell. It is slow, and may download modules or move pinned versions.
	exit 0
	;;
esac
exec "$GOROOT/bin/go" "$@"
