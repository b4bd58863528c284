# Build from the project's root: docker build -f docker/Dockerfile -t truthlock .
# BASE is any Debian image with `python` 3.11 to 3.14, its venv module and the certificate authorities.
ARG BASE=docker.io/library/python:3.11-slim

FROM $BASE AS build
COPY . /source
RUN python -m venv /opt/truthlock \
    && /opt/truthlock/bin/pip install --no-cache-dir --constraint /source/constraints.txt \
    "/source[anchors,geo,mysql-connector,postgresql-connector]"

FROM $BASE
COPY --from=build /opt/truthlock /opt/truthlock
RUN useradd --uid 10001 --create-home truthlock && install -d -o truthlock /data /models
USER 10001
ENV PATH=/opt/truthlock/bin:$PATH TRUTHLOCK_HOME=/data HF_HOME=/models
EXPOSE 8000
ENTRYPOINT ["truthlock"]
CMD ["serve", "--host", "0.0.0.0"]
