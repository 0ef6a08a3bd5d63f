#!/bin/sh
# Lays out bin/pdekit and the source that cells are compiled against, for make install, uninstall and dist.
# Usage, from the root of the source: install.sh install|uninstall|dist [COMMIT]
set -eu
commit=${2:-}
stamp=pdekit/internal/build/stamp.go

fail() {
	printf 'pdekit: %s\n' "$1" >&2
	exit 1
}

# discard removes a folder that may have been made read-only.
discard() {
	if [ -e "$1" ]; then
		chmod -R u+w "$1"
		rm -rf "$1"
	fi
}

# sources lists what is packed. In a clone that is only what git tracks, so that nobody's own files go along.
sources() {
	set -- go.mod go.sum Makefile LICENSE README.md CHANGELOG.md datasets docs pdekit notebooks/*.ipynb
	if [ -e .git ]; then
		git ls-files -z -- "$@"
	else
		printf '%s\0' "$@"
	fi
}

# lay_out fills the new folder $1 with bin/pdekit and share/pdekit.
lay_out() {
	source=$1/share/pdekit
	mkdir -p "$1/bin" "$source"
	cp bin/pdekit "$1/bin/"
	sources >"$1/list"
	tar -cf "$1/source.tar" --exclude='.*' --null -T "$1/list"
	(cd "$source" && tar -xmof ../../source.tar)
	rm "$1/source.tar" "$1/list"
	chmod -R u=rwX,go=rX "$1"
	# A copy of a copy keeps the commit that it has.
	if [ ! -e "$source/$stamp" ]; then
		printf 'package build\n\nfunc init() { stamp = "%s" }\n' "$commit" >"$source/$stamp"
	fi
}

# choose_prefix sets prefix, and refuses one whose share/pdekit is not ours to delete.
choose_prefix() {
	case $PREFIX in
	"") fail "PREFIX is empty: name a folder, such as PREFIX=$HOME/.local" ;;
	\~ | \~/*) PREFIX=$HOME${PREFIX#\~} ;;
	/*) ;;
	*) PREFIX=$PWD/$PREFIX ;;
	esac
	prefix=$DESTDIR$PREFIX
	if [ -e "$prefix/share/pdekit" ] && [ ! -e "$prefix/share/pdekit/$stamp" ]; then
		fail "$prefix/share/pdekit is not an install of pdekit: move it, or name another PREFIX"
	fi
}

umask 022
case $1 in
install)
	choose_prefix
	case $PREFIX in *[,:]*) fail "the Go kernel cannot use a path with a comma or a colon in it: name another PREFIX than $PREFIX" ;; esac
	if ! mkdir -p "$prefix/bin" "$prefix/share" 2>/dev/null || [ ! -w "$prefix/bin" ] || [ ! -w "$prefix/share" ]; then
		fail "cannot write to $prefix: name a PREFIX that you can write to, such as PREFIX=$HOME/.local"
	fi
	# The old install stays whole until the new one is.
	work=$(mktemp -d "$prefix/share/.pdekit-XXXXXX")
	trap 'discard "$work"' EXIT
	lay_out "$work/new"
	if [ -e "$prefix/share/pdekit" ]; then
		chmod u+w "$prefix/share/pdekit"
		mv "$prefix/share/pdekit" "$work/old"
	fi
	mv "$work/new/share/pdekit" "$prefix/share/pdekit"
	mv -f "$work/new/bin/pdekit" "$prefix/bin/pdekit"
	printf 'Installed %s. Next: pdekit init work, then pdekit lab work.\n' "$prefix/bin/pdekit"
	case :$PATH: in *":$PREFIX/bin:"*) ;; *) printf 'Add %s to PATH first.\n' "$PREFIX/bin" ;; esac
	;;
uninstall)
	choose_prefix
	[ -e "$prefix/share/pdekit" ] || fail "pdekit is not installed in $prefix: give the PREFIX that make install had"
	rm -f "$prefix/bin/pdekit"
	discard "$prefix/share/pdekit"
	;;
dist)
	name=pdekit-$(sed -n 's/^const Version = "\(.*\)"$/\1/p' pdekit/internal/build/build.go)-$(go env GOOS)-$(go env GOARCH)
	mkdir -p dist
	work=$(mktemp -d dist/.pdekit-XXXXXX)
	trap 'discard "$work"' EXIT
	lay_out "$work/$name"
	cp README.md LICENSE "$work/$name/"
	tar -czf "$work/archive" --owner=0 --group=0 --numeric-owner -C "$work" "$name"
	mv "$work/archive" "dist/$name.tar.gz"
	echo "dist/$name.tar.gz"
	;;
esac
