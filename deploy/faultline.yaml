# Faultline's configuration, as docker-compose.yml mounts it. Everything is optional.

# What a source's telemetry cannot say for itself: docs/counting.md
sources: {}

# Your own attribute names: docs/emitters.md
attributes: {}

# Your own classification rules: docs/rules.md
rules: []

# Where alerts go, and their thresholds: docs/alerts.md
alerts: {}
