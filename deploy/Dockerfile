# Build from the repository's root: docker build -f deploy/Dockerfile -t toolkeep .
FROM python:3.13-slim AS build
WORKDIR /src
COPY pyproject.toml constraints.txt README.md LICENSE ./
COPY app app
COPY migrations migrations
RUN python -m venv /opt/toolkeep && /opt/toolkeep/bin/pip install --no-cache-dir --constraint constraints.txt ".[otlp]"

FROM python:3.13-slim
RUN useradd --uid 10001 --user-group --create-home toolkeep && install -d -m 0700 -o toolkeep -g toolkeep /data
COPY --from=build /opt/toolkeep /opt/toolkeep
# /data is used only without TOOLKEEP_DATABASE_URL, for the embedded Postgres and its programs.
ENV PATH=/opt/toolkeep/bin:$PATH TOOLKEEP_DATA_DIR=/data TOOLKEEP_PROGRAMS_DIR=/data/programs
USER 10001:10001
VOLUME /data
EXPOSE 8080
HEALTHCHECK --interval=10s --start-period=60s \
    CMD ["python", "-c", "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8080/readyz', timeout=5)"]
ENTRYPOINT ["toolkeep"]
CMD ["serve", "--host", "0.0.0.0"]
