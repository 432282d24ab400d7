# Engram, Prometheus and Grafana on loopback. The three secrets have no
# defaults: put them in deploy/.env, as docs/deploy.md shows.
name: engram

x-hardened: &hardened
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

services:
  engram:
    <<: *hardened
    build: ..
    environment:
      ENGRAM_API_KEY: ${ENGRAM_API_KEY:?set it in deploy/.env}
      ENGRAM_READ_KEY: ${ENGRAM_READ_KEY:?set it in deploy/.env}
    ports: ["127.0.0.1:8080:8080"]
    volumes: ["engram:/data"]
    read_only: true
    tmpfs: ["/tmp:uid=65532,gid=65532"]
    # The server takes its memory budget from this limit.
    mem_limit: ${ENGRAM_CONTAINER_MEMORY:-2g}
    stop_grace_period: 45s

  # Prometheus has no login, so only Grafana can reach it.
  prometheus:
    <<: *hardened
    image: docker.io/prom/prometheus:v3.5.0
    secrets: [engram_read_key]
    volumes:
      - ./prometheus:/etc/prometheus:ro
      - prometheus:/prometheus

  grafana:
    <<: *hardened
    image: docker.io/grafana/grafana:12.4.0
    depends_on: [prometheus]
    environment:
      GF_SECURITY_ADMIN_PASSWORD: ${GRAFANA_PASSWORD:?set it in deploy/.env}
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/engram.json
      GF_ANALYTICS_REPORTING_ENABLED: "false"
    ports: ["127.0.0.1:3000:3000"]
    volumes:
      - ./grafana/provisioning/datasources:/etc/grafana/provisioning/datasources:ro
      - ./grafana/provisioning/dashboards:/etc/grafana/provisioning/dashboards:ro
      - ./grafana/dashboards:/etc/grafana/dashboards:ro
      - grafana:/var/lib/grafana

secrets:
  engram_read_key:
    environment: ENGRAM_READ_KEY

volumes:
  engram:
  prometheus:
  grafana:
