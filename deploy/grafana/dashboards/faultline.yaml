# Written by faultline dashboards.
apiVersion: 1
providers:
  - allowUiUpdates: false
    folder: Faultline
    name: faultline
    options:
      path: /etc/grafana/provisioning/dashboards/faultline
    orgId: 1
    type: file
