# From the repository's root:
#   docker build -f deploy/Dockerfile -t greenroom:0.1.0 .
# With no npm registry, from what this machine has installed and built:
#   node deploy/image/assemble.js DIR && docker build -f deploy/Dockerfile --build-arg FILES=assembled -t greenroom:0.1.0 DIR
ARG BASE=node:24-alpine
ARG BUILD_BASE=node:24-slim
ARG FILES=built

FROM ${BUILD_BASE} AS built
WORKDIR /source
COPY . .
RUN npm ci --include=dev --no-audit --no-fund && npm run build && node deploy/image/assemble.js /app

FROM scratch AS assembled
COPY . /app

FROM ${FILES} AS files

FROM ${BASE}
COPY --from=files /app /app
# A new volume takes its owner from the folder that it is mounted on.
RUN mkdir -p /secrets/platform /secrets/database && chown -R 1000:1000 /secrets
WORKDIR /app
USER 1000:1000
# Each service has an address of its own here, so all use the same ports.
ENV NODE_ENV=production GREENROOM_HOST=0.0.0.0 GREENROOM_HTTP_PORT=8080 GREENROOM_GRPC_LISTEN=0.0.0.0:9090
EXPOSE 8080
ENTRYPOINT ["node"]
CMD ["gateway"]
