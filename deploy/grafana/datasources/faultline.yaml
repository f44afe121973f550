# Written by faultline dashboards.
apiVersion: 1
datasources:
  - access: proxy
    editable: false
    jsonData:
      defaultDatabase: faultline
      host: clickhouse
      port: 9000
      protocol: native
      queryTimeout: "60"
      secure: false
      username: grafana
    name: Faultline
    secureJsonData:
      password: $FAULTLINE_GRAFANA_DB_PASSWORD
    type: grafana-clickhouse-datasource
    uid: faultline-clickhouse
