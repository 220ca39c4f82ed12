"""Generates the Grafana dashboards. Run it through scripts/dashboards."""
