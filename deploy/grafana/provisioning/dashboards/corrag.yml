apiVersion: 1

providers:
  - name: corrag
    type: file
    folder: corrag
    options:
      path: /etc/grafana/dashboards
