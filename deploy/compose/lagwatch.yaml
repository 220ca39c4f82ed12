clusters:
  - name: local
    bootstrap: kafka:19092
    # The broker starts empty, and the canary gives the dashboards something to show.
    canary: {}
