<clickhouse>
  <users_config>users.xml</users_config>
  <max_server_memory_usage_to_ram_ratio>0.6</max_server_memory_usage_to_ram_ratio>
  <mark_cache_size>134217728</mark_cache_size>
</clickhouse>
