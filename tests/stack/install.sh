#!/usr/bin/env bash
# Installs the servers and programs that the service tests start, each group in an environment of its own.
set -euo pipefail
cd "$(dirname "$0")/../.."
stack=${TRUTHLOCK_TEST_STACK:-$PWD/.stack}
command -v micromamba > /dev/null || { echo "This needs micromamba, to install from conda-forge." >&2; exit 1; }

# An environment is made again whenever what it should hold changes.
is_current() { [ "$(cat "$stack/$1/.holds" 2> /dev/null)" = "$2" ]; }

conda_environment() {
    local name=$1
    shift
    is_current "$name" "$*" && return
    rm -rf "${stack:?}/$name"
    micromamba create --quiet --yes --prefix "$stack/$name" --channel conda-forge "$@"
    echo "$*" > "$stack/$name/.holds"
}

python_environment() {
    local name=$1 requirements=$2
    is_current "$name" "$(cat "$requirements")" && return
    .venv/bin/python -m venv --clear "$stack/$name"
    "$stack/$name/bin/pip" install --quiet --disable-pip-version-check --no-compile --requirement "$requirements"
    cp "$requirements" "$stack/$name/.holds"
}

npm_environment() {
    local name=$1 package=$2
    is_current "$name" "$package" && return
    rm -rf "${stack:?}/$name"
    PATH=$stack/node/bin:$PATH npm install --prefix "$stack/$name" --loglevel error \
        --ignore-scripts --no-package-lock --no-audit --no-fund --no-update-notifier "$package"
    echo "$package" > "$stack/$name/.holds"
}

conda_environment servers 'postgresql>=17' 'pgvector>=0.8' redis-server minio-server docker-compose
python_environment python tests/stack/requirements.txt
[ "${1:-}" = production ] && exit

conda_environment mysql mysql-server mysql-client
conda_environment cosign cosign
conda_environment node 'nodejs=20' # The oldest that the TypeScript client supports. Debian 12 has 18.
conda_environment console caddy mailpit
npm_environment openid oidc-provider@8.8.1 # Version 9 needs Node 22.
for name in langchain litellm ragas; do
    python_environment "$name" "tests/integrations/$name.txt"
done
