# Debian 13 has git 2.47. Git before 2.45 cannot open a repository that keeps its refs in a reftable.
# Any Debian 13 with Python and its venv module can stand in for the base.
ARG BASE_IMAGE=python:3.13-slim-trixie

FROM ${BASE_IMAGE} AS build
COPY requirements/runtime.lock /tmp/runtime.lock
RUN python3 -m venv /opt/kg-action \
 && /opt/kg-action/bin/pip install --no-cache-dir --disable-pip-version-check --quiet \
      --require-hashes --only-binary :all: -r /tmp/runtime.lock \
 && /opt/kg-action/bin/pip uninstall --quiet --yes pip setuptools
# Laid out as the wheel is. Building the wheel itself would need a build backend that the lock does not hold.
COPY kg_action /tmp/kg_action
COPY templates /tmp/kg_action/templates
COPY hooks /tmp/kg_action/hooks
RUN packages=$(/opt/kg-action/bin/python -c "import sysconfig; print(sysconfig.get_path('purelib'))") \
 && mv /tmp/kg_action "$packages" \
 && chmod -R a+rX "$packages/kg_action" \
 && /opt/kg-action/bin/python -m compileall -q "$packages"

FROM ${BASE_IMAGE}
# Debian's git brings Perl and servers that no command used here needs.
# The workspace belongs to another user than root, and git refuses such a repository unless it is called safe.
RUN apt-get update -qq \
 && DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends git > /dev/null \
 && git config --system safe.directory '*' \
 && apt-get clean \
 && rm -rf /var/lib/apt/lists/* /usr/share/doc /usr/share/man /usr/share/locale \
      /usr/share/perl /usr/lib/*/perl /usr/lib/*/libperl* /usr/bin/scalar /usr/bin/git-shell \
 && cd /usr/lib/git-core \
 && rm -f git-daemon git-http-backend git-http-fetch git-http-push git-imap-send git-shell scalar
COPY --from=build /opt/kg-action /opt/kg-action
# No USER or WORKDIR: the runner needs root and sets the folder. -I keeps the workspace's files off the import path.
ENTRYPOINT ["/opt/kg-action/bin/python", "-I", "-m", "kg_action"]
CMD ["action"]
