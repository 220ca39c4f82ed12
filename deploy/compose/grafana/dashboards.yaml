apiVersion: 1
providers:
  - name: lagwatch
    type: file
    folder: lagwatch
    options:
      path: /etc/grafana/dashboards
