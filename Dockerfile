ARG PYTHON_VERSION=3.14.8

# The full image has git and a compiler, which a plugin package may need.
FROM python:${PYTHON_VERSION}-bookworm AS build
ENV PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1 PATH=/opt/moorage/bin:$PATH
WORKDIR /src
COPY requirements/image.txt requirements/
RUN python -m venv /opt/moorage && /opt/moorage/bin/pip install --no-deps --requirement requirements/image.txt
COPY . .
RUN pip install --no-deps --no-build-isolation .

# Plugin packages as pip takes them, separated by spaces: name==version, a URL, or a folder in the build context.
ARG PLUGINS=""
RUN if [ -n "$PLUGINS" ]; then pip install --constraint requirements/image.txt $PLUGINS; fi && pip check

FROM python:${PYTHON_VERSION}-slim-bookworm
# pip compiled what it installed, but this base ships the standard library without bytecode,
# and a read-only pod would compile that again at every start.
RUN python -m compileall -q -x '/(site-packages|test)/' "$(python -c 'import sysconfig; print(sysconfig.get_path("stdlib"))')"
# Karmada's installers start this path, so swapping the image is all it takes.
RUN printf '#!/bin/sh\nexec /opt/moorage/bin/moorage run "$@"\n' > /bin/karmada-scheduler && chmod 755 /bin/karmada-scheduler
COPY --from=build /opt/moorage /opt/moorage
ENV PATH=/opt/moorage/bin:$PATH PYTHONUNBUFFERED=1
RUN useradd --uid 65532 --no-create-home --home-dir /tmp --shell /usr/sbin/nologin moorage
USER 65532:65532
EXPOSE 8080 10351
ENTRYPOINT ["moorage"]
CMD ["run"]
