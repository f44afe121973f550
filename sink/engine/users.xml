<clickhouse>
  <profiles>
    <!-- Compiling an expression takes longer than it saves in any of our queries. -->
    <default>
      <compile_expressions>0</compile_expressions>
      <compile_aggregate_expressions>0</compile_aggregate_expressions>
      <compile_sort_description>0</compile_sort_description>
    </default>
    <reader>
      <profile>default</profile>
      <readonly>1</readonly>
      <max_execution_time>60</max_execution_time>
      <constraints>
        <max_execution_time><max>120</max><changeable_in_readonly/></max_execution_time>
      </constraints>
    </reader>
  </profiles>
  <quotas>
    <default/>
    <!-- Used up by the two statements that start the engine. -->
    <startup><interval><duration>2000000000</duration><queries>2</queries></interval></startup>
  </quotas>
  <users>
    <!-- The engine logs in as this user, without a password, to keep itself alive. -->
    <default>
      <no_password/>
      <networks><ip>127.0.0.1</ip></networks>
      <profile>default</profile>
      <quota>startup</quota>
      <grants><query>GRANT SYSTEM LISTEN ON *.*</query></grants>
    </default>
    <faultline>
      <password_sha256_hex>{{admin}}</password_sha256_hex>
      <networks><ip>::/0</ip></networks>
      <profile>default</profile>
      <quota>default</quota>
    </faultline>
    <reader>
      <password_sha256_hex>{{reader}}</password_sha256_hex>
      <networks><ip>::/0</ip></networks>
      <profile>reader</profile>
      <quota>default</quota>
      <grants><query>GRANT SELECT ON faultline*.*</query></grants>
    </reader>
  </users>
</clickhouse>
