# The full image has compilers, for the dependencies that offer no wheel on arm64.
FROM python:3.11 AS build
COPY . /source
RUN python -m venv /opt/scorestyle \
    && /opt/scorestyle/bin/pip install --no-cache-dir --constraint /source/constraints.txt /source

FROM python:3.11-slim
RUN useradd --create-home --uid 10001 scorestyle && install -d -o scorestyle /data
COPY --from=build /opt/scorestyle /opt/scorestyle
ENV PATH=/opt/scorestyle/bin:$PATH SCORESTYLE_HOME=/data
USER scorestyle
WORKDIR /data
ENTRYPOINT ["scorestyle"]
CMD ["--help"]
