<clickhouse>
  <users_config>users.xml</users_config>
  <max_server_memory_usage_to_ram_ratio>0.6</max_server_memory_usage_to_ram_ratio>
  <mark_cache_size>134217728</mark_cache_size>
  <!-- More than the level at which the engine is stopped, so that it never gets there by itself. -->
  <storage_configuration><disks><default><keep_free_space_bytes>8388608</keep_free_space_bytes></default></disks></storage_configuration>
</clickhouse>
