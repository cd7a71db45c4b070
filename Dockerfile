# handeye with Chromium, a virtual display and its models. docs/install.md says how to run it.
FROM rust:1-bookworm AS build
RUN apt-get update && apt-get install -y --no-install-recommends python3-pip
WORKDIR /source
COPY . .
RUN cargo build --release --locked
# A dry run downloads ONNX Runtime and MiniLM, so that the image needs neither Python nor the hub.
RUN HANDEYE_CACHE=/cache target/release/handeye run "Click Save" --dry-run --device cpu

FROM debian:bookworm-slim
RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates chromium fonts-dejavu-core fonts-liberation openbox tini xvfb \
    && rm -rf /var/lib/apt/lists/*
COPY --from=build /source/target/release/handeye /usr/local/bin/
COPY --from=build /cache /var/cache/handeye
ENV HANDEYE_CACHE=/var/cache/handeye HANDEYE_HOME=/data/.handeye
WORKDIR /data
ENTRYPOINT ["tini", "--", "handeye"]
CMD ["--help"]
