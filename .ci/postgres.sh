# shellcheck shell=bash
# Source this as root to start a scratch PostgreSQL on the loopback. It sets postgres_url, and stops the server when the shell exits.

postgres_bin=$(find /usr/lib/postgresql -maxdepth 2 -name bin | sort -V | tail -n 1)
postgres_dir=$(mktemp -d /tmp/afterword-postgres.XXXXXX)
postgres_port=$(python3 -c 'import socket; s = socket.socket(); s.bind(("127.0.0.1", 0)); print(s.getsockname()[1])')
chown postgres "$postgres_dir"

as_postgres() { (cd / && setpriv --reuid postgres --regid postgres --init-groups "$postgres_bin/$1" "${@:2}"); }
trap 'as_postgres pg_ctl -D "$postgres_dir" -m immediate stop >/dev/null; rm -rf "$postgres_dir"' EXIT

as_postgres initdb -A trust -E UTF8 --locale C.UTF-8 -D "$postgres_dir" >/dev/null
as_postgres pg_ctl -D "$postgres_dir" -l "$postgres_dir/log" -w start \
  -o "-p $postgres_port -k $postgres_dir -c listen_addresses=127.0.0.1 -c fsync=off -c max_connections=300" >/dev/null

# shellcheck disable=SC2034
postgres_url=postgres://postgres@127.0.0.1:$postgres_port/postgres
