-- The first half of a failure's trace id, where it is not zero. With trace it gives the whole id, which failure then leaves out.
{{alter "observations" "ADD COLUMN IF NOT EXISTS trace_id_head UInt64"}}

-- A retry_key that only follows from the row's names is stored as 1. chain is the key in either case, as outcomes.keyOf has it.
{{alter "failure_versions" `ADD COLUMN IF NOT EXISTS chain UInt64 ALIAS
    if(retry_key = 1, greatest(2, xxHash64(concat(tenant, '\0', server, '\0', if(tool = '', method, tool), '\0', caller, '\0'))), retry_key)`}}
{{alter "failure_versions" `MODIFY COLUMN attempt UInt64 ALIAS
    cityHash64(offset, duration, chain, arguments, ifNull(retry_after_seconds, 0), source, category, disposition, owner, doubt)`}}
