<clickhouse>
  <users_config>users.xml</users_config>
  <max_server_memory_usage_to_ram_ratio>0.6</max_server_memory_usage_to_ram_ratio>
  <!-- It would look twenty times a second, which is half a percent of a core. -->
  <memory_worker_period_ms>500</memory_worker_period_ms>
  <mark_cache_size>134217728</mark_cache_size>
  <!-- However much is damaged, start with the rest. Faultline reports what is missing. -->
  <merge_tree><max_suspicious_broken_parts>1000000</max_suspicious_broken_parts><max_suspicious_broken_parts_bytes>1000000000000000</max_suspicious_broken_parts_bytes></merge_tree>
  <!-- More than the level at which the engine is stopped, so that it never gets there by itself. -->
  <storage_configuration><disks><default><keep_free_space_bytes>8388608</keep_free_space_bytes></default></disks></storage_configuration>
</clickhouse>
