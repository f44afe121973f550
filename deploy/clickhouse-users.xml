<!-- The user that Grafana reads as. Its plugin runs any SQL, so these grants are the only guard. -->
<clickhouse>
  <profiles>
    <grafana>
      <readonly>1</readonly>
      <!-- The plugin's driver sets this on every query, which readonly alone would refuse. -->
      <max_execution_time>60</max_execution_time>
      <constraints>
        <max_execution_time><max>120</max><changeable_in_readonly/></max_execution_time>
      </constraints>
    </grafana>
  </profiles>
  <users>
    <grafana>
      <password from_env="FAULTLINE_GRAFANA_DB_PASSWORD"/>
      <networks><ip>::/0</ip></networks>
      <profile>grafana</profile>
      <quota>default</quota>
      <grants><query>GRANT SELECT ON faultline.*</query></grants>
    </grafana>
  </users>
</clickhouse>
